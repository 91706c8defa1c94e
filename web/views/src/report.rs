//! The answer as Markdown, for an issue or a chat.

use fieldlens_protocol::{Op, Overview};

use crate::changes;
use crate::stage::Stage;

const MAX_CHANGES: usize = 30;
const MAX_OBJECTS: usize = 50;

/// Text that shows as itself, on one line, and mentions nobody.
fn plain(text: &str) -> String {
    let mut out = String::new();
    for character in text.chars() {
        out.extend("\\`*_[]<>#|~&@!$".contains(character).then_some('\\'));
        out.push(if character.is_control() {
            ' '
        } else {
            character
        });
    }
    out
}

/// More backticks than the text has in a row.
fn fence(text: &str, least: usize) -> String {
    "`".repeat(
        text.split(|character| character != '`')
            .map(|run| run.len() + 1)
            .fold(least, usize::max),
    )
}

fn code(text: &str) -> String {
    let (fence, pad) = (fence(text, 1), if text.contains('`') { " " } else { "" });
    format!(
        "{fence}{pad}{}{pad}{fence}",
        text.replace(char::is_control, " ")
    )
}

/// A message, whose `quoted` words stay code.
fn prose(text: &str) -> String {
    if text.matches('`').count() % 2 == 1 {
        return plain(text);
    }
    text.split('`')
        .enumerate()
        .map(|(index, part)| {
            if index % 2 == 1 && !part.is_empty() {
                code(part)
            } else {
                plain(part)
            }
        })
        .collect()
}

fn block(language: &str, text: &str) -> String {
    let fence = fence(text, 3);
    format!("{fence}{language}\n{}\n{fence}\n\n", text.trim_end())
}

fn objects(overview: &Overview) -> String {
    let mut out = String::new();
    for row in overview.rows.iter().take(MAX_OBJECTS) {
        let remark = if row.remark.is_empty() {
            String::new()
        } else {
            format!(": {}", plain(&row.remark))
        };
        out += &format!("- {} {}{remark}\n", row.effect, code(&row.title));
    }
    let more = overview.rows.len().saturating_sub(MAX_OBJECTS);
    out.extend((more > 0).then(|| format!("- and {more} more\n")));
    out.extend((!out.is_empty()).then_some('\n'));
    out
}

pub(crate) fn markdown(stage: &Stage) -> String {
    let (view, document) = (stage.view(), stage.in_view());
    let mut out = match (&view.answer, &view.problem) {
        (Some(answer), _) => format!("### {}\n\n", plain(&answer.title)),
        (_, Some(problem)) => {
            format!(
                "### Step {} cannot be read\n\n{}\n\n",
                problem.step + 1,
                prose(&problem.message)
            )
        }
        _ => String::new(),
    };
    let overview = view
        .answer
        .as_ref()
        .and_then(|answer| answer.overview.as_ref());
    let subject = match overview {
        Some(whole) if whole.rows.is_empty() => {
            format!("{} (the whole step: {})", view.picked, whole.title)
        }
        Some(whole) => whole.tally.clone(),
        None => view.picked.clone(),
    };
    out += &format!(
        "{} · worked out by fieldlens for Kubernetes {}",
        plain(&subject),
        view.release
    );
    let flags = [
        ("feature-gates", &document.feature_gates),
        ("runtime-config", &document.runtime_config),
    ];
    for (flag, value) in flags.into_iter().filter(|(_, value)| !value.is_empty()) {
        out += &format!(" {}", code(&format!("--{flag}={value}")));
    }
    out += "\n\n";
    for (index, (write, summary)) in document.steps.iter().zip(&view.steps).enumerate() {
        let writer = summary
            .writer
            .as_ref()
            .map(|writer| format!(" by {}", code(&writer.name)))
            .unwrap_or_default();
        let here = if index == stage.step && document.steps.len() > 1 {
            " (this report)"
        } else {
            ""
        };
        out += &format!(
            "{}. {}{writer}: {}{here}\n",
            index + 1,
            plain(&write.verb()),
            summary.fate.label()
        );
    }
    out.push('\n');
    if let Some(answer) = &view.answer {
        for advice in &answer.findings {
            let place = if advice.path.is_empty() {
                String::new()
            } else {
                format!(" at {}", code(&advice.path))
            };
            out += &format!("**{}**{place}: {}\n\n", advice.code, prose(&advice.message));
            for fix in &advice.fixes {
                out += &format!("- Fix: {}\n\n", prose(&fix.title));
                out.extend(fix.command.as_ref().map(|command| block("sh", command)));
            }
        }
        out.extend(
            (answer.more_findings > 0)
                .then(|| format!("And {} more findings.\n\n", answer.more_findings)),
        );
        if !answer.server_message.is_empty() {
            out += &format!(
                "The API server's message:\n\n{}",
                block("text", &answer.server_message)
            );
        }
    }
    out.extend(overview.map(objects));
    let list = changes::list(stage, MAX_CHANGES);
    if list.total > 0 {
        out += if list.is_refused {
            "Had it been accepted:\n\n"
        } else {
            "Changes:\n\n"
        };
        out.extend(list.changes.iter().map(|change| {
            format!(
                "- {} {}: {}\n",
                change.effect,
                code(&change.path),
                prose(&change.message)
            )
        }));
        out.extend(
            (list.total > MAX_CHANGES)
                .then(|| format!("- and {} more\n", list.total - MAX_CHANGES)),
        );
        out.push('\n');
    }
    let bodies = document
        .steps
        .iter()
        .enumerate()
        .take(stage.step + 1)
        .filter(|(_, write)| write.op != Op::Schema);
    let inputs = [
        ("Schema".to_owned(), document.schema_at(stage.step)),
        ("Live object".to_owned(), &document.live),
    ];
    for (name, text) in inputs
        .into_iter()
        .chain(bodies.map(|(index, write)| (format!("Step {}", index + 1), write.body.as_str())))
    {
        if !text.trim().is_empty() {
            out += &format!(
                "<details><summary>{name}</summary>\n\n{}</details>\n\n",
                block("yaml", text)
            );
        }
    }
    out.trim_end().to_owned() + "\n"
}
