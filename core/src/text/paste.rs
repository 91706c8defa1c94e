//! Finds the manifests in a paste: inside Markdown fences and heredocs, between shell prompts,
//! under uniform indentation.

use std::ops::Range;

use super::blocks::{BlockScalars, indent_of};
use super::position::{BOM, line_end, line_start, lines, next_line};

/// The commands that print manifests or take them.
const PROGRAMS: [&str; 8] = [
    "kubectl",
    "k",
    "oc",
    "helm",
    "kustomize",
    "cat",
    "tee",
    "sudo",
];

/// The stretches of `text` that hold manifests, or `None` if nothing is wrapped around them.
pub(super) fn unwrap(text: &str) -> Option<Vec<Range<usize>>> {
    // A scenario file holds pastes of its own, as strings.
    let first = lines(text)
        .map(|(_, line)| line)
        .find(|line| !line.trim_ascii().is_empty() && !line.starts_with('#') && *line != "---");
    if first.is_some_and(|line| line.starts_with("version: ")) {
        return None;
    }
    let Some(fenced) = fenced(text) else {
        return in_session(text, 0..text.len());
    };
    Some(
        fenced
            .into_iter()
            .flat_map(|range| in_session(text, range.clone()).unwrap_or(vec![range]))
            .collect(),
    )
}

/// The stretches of a text that hold manifests, if it cannot be read as it stands.
pub(crate) fn unwrapped(text: &str) -> Vec<&str> {
    unwrap(text).map_or(vec![text], |ranges| {
        ranges.into_iter().map(|range| &text[range]).collect()
    })
}

/// The range, cut before each byte order mark that starts a document. Files that are joined with
/// `---` keep theirs.
pub(super) fn at_marks(text: &str, range: Range<usize>) -> Vec<Range<usize>> {
    let part = &text[range.clone()];
    if part.is_ascii() {
        return vec![range];
    }
    let marks = part.match_indices("\n\u{feff}").map(|(at, _)| at);
    let starts = marks.filter(|at| {
        let end = part[..*at].trim_end_matches('\r').len();
        part[line_start(part, end)..].starts_with("---")
    });
    let mut from = range.start;
    let ends = starts.map(|at| range.start + at + 1).chain([range.end]);
    ends.map(|end| std::mem::replace(&mut from, end)..end)
        .collect()
}

/// The stretches of `range` that are left without what kubectl and Helm print around manifests. It
/// reads as YAML, so only a text that starts with it is searched.
pub(super) fn without_notices(text: &str, range: Range<usize>) -> Vec<Range<usize>> {
    const RELEASE: [&str; 2] = ["NAME: ", "Release \""];
    let part = &text[range.clone()];
    let is_release = |part: &str| RELEASE.iter().any(|word| part.starts_with(word));
    let opening = part.trim_start_matches(BOM);
    // JSON may be megabytes on one line.
    if opening.starts_with("{\"") || !is_notice(opening) && !is_release(opening) {
        return vec![range];
    }
    let start_of = |test: &dyn Fn(&str) -> bool| {
        lines(part)
            .find(|(_, line)| test(line))
            .map(|(start, _)| start)
    };
    let Some(first) = start_of(&|line| !is_notice(line) && !line.is_empty()) else {
        return vec![range];
    };
    let heading = |name: &str| start_of(&|line| line == name);

    let parts = match is_release(&part[first..])
        .then(|| heading("MANIFEST:"))
        .flatten()
    {
        Some(manifest) => {
            let hooks = heading("HOOKS:")
                .filter(|hooks| *hooks < manifest)
                .map(|hooks| next_line(part, hooks)..manifest);
            let end = heading("NOTES:")
                .filter(|notes| *notes > manifest)
                .unwrap_or(part.len());
            // Helm adds an empty line, which `|+` would keep.
            let last = part[..end].strip_suffix('\n').unwrap_or(&part[..end]);
            let last = last.strip_suffix('\r').unwrap_or(last).len();
            let end = if line_start(part, last) == last {
                last
            } else {
                end
            };
            hooks
                .into_iter()
                .chain(Some(next_line(part, manifest)..end))
                .collect()
        }
        None if first > 0 && start_of(&is_type_line).is_some() => {
            Vec::from_iter(Some(first..part.len()))
        }
        None => return vec![range],
    };
    parts
        .into_iter()
        .map(|part| range.start + part.start..range.start + part.end)
        .collect()
}

/// Whether the text starts with a line that kubectl or Helm logs.
fn is_notice(text: &str) -> bool {
    const NOTICES: [&str; 5] = ["Warning: ", "WARNING: ", "Pulled: ", "Digest: ", "level="];
    let line = &text[..line_end(text, 0)];
    // Go's loggers name the place in the source: `install.go:214:` first, or klog's
    // `warnings.go:70]` after the level, the time and the process.
    let is_source = |word: &str, close: char| {
        let place = word
            .strip_suffix(close)
            .and_then(|word| word.split_once(".go:"));
        place.is_some_and(|(_, line)| line.parse::<usize>().is_ok())
    };
    let mut words = line.split_ascii_whitespace();
    let first = words.next().unwrap_or_default();
    is_source(first, ':')
        || first.starts_with("time=")
        || !first.ends_with(':')
            && first.len() == 5
            && words.nth(2).is_some_and(|word| is_source(word, ']'))
        || NOTICES.iter().any(|word| line.starts_with(word))
}

/// The marks and the language of a line that opens or closes a fenced block.
fn fence(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_ascii();
    let info = line.trim_start_matches(if line.starts_with('~') { '~' } else { '`' });
    let marks = &line[..line.len() - info.len()];
    (marks.len() >= 3 && !info.contains('`')).then(|| {
        (
            marks,
            info.trim_ascii().split(' ').next().unwrap_or_default(),
        )
    })
}

fn fenced(text: &str) -> Option<Vec<Range<usize>>> {
    let mut blocks = Vec::new();
    let mut lines = lines(text);
    while let Some((start, line)) = lines.next() {
        let Some((marks, language)) = fence(line) else {
            // A fence further down is part of a string in this manifest.
            if blocks.is_empty() && (is_type_line(line) || starts_heredoc(line)) {
                return None;
            }
            continue;
        };
        let is_closing = |other: &str| {
            fence(other).is_some_and(|(end, rest)| end.starts_with(marks) && rest.is_empty())
        };
        // An editor indents the closing fence like the line before it. In a block scalar such a
        // fence is text, unless it is the odd one out and no other closes the block.
        let (mut scalars, mut unpaired) = (BlockScalars::default(), None);
        let end = lines.find(|&(start, other)| {
            let is_text = scalars.contain(other) && indent_of(other) > indent_of(line) + 1;
            if is_text && fence(other).is_some() {
                unpaired = unpaired.xor(Some((start, other)));
            }
            !is_text && is_closing(other)
        });
        let end = end.or(unpaired.filter(|(_, last)| is_closing(last)));
        let end = end.map_or(text.len(), |(end, _)| end);
        blocks.push((language, next_line(text, start)..end));
    }
    // Beside blocks of manifests, a page has blocks of commands and of their output.
    let is_manifest = |(language, range): &(&str, Range<usize>)| {
        ["yaml", "yml", "json", "kyaml"]
            .iter()
            .any(|name| language.eq_ignore_ascii_case(name))
            || super::position::lines(&text[range.clone()]).any(|(_, line)| is_type_line(line))
    };
    if blocks.iter().any(is_manifest) {
        blocks.retain(is_manifest);
    }
    (!blocks.is_empty()).then(|| blocks.into_iter().map(|(_, range)| range).collect())
}

fn is_type_line(line: &str) -> bool {
    let line = line.trim_ascii_start().trim_start_matches(['{', '"']);
    ["apiVersion:", "apiVersion\":", "kind:", "kind\":"]
        .iter()
        .any(|key| line.starts_with(key))
}

/// The heredocs in a terminal session, and the output between its prompts.
fn in_session(text: &str, range: Range<usize>) -> Option<Vec<Range<usize>>> {
    let session = &text[range.clone()];
    let margin = lines(session)
        .find(|(_, line)| !line.trim_ascii().is_empty())
        .map_or(0, |(_, line)| indent_of(line));
    let mut parts: Vec<Range<usize>> = Vec::new();
    let (mut output, mut found) = (0, false);
    let mut lines = lines(session);
    while let Some((start, mut line)) = lines.next() {
        if indent_of(line) > margin || !(is_command(line.trim_ascii()) || starts_heredoc(line)) {
            continue;
        }
        parts.push(output..start);
        let (mut last, mut word) = (start, heredoc_word(line));
        while line.ends_with(['\\', '`'])
            && let Some(next) = lines.next()
        {
            (last, line) = next;
            word = word.or(heredoc_word(line));
        }
        output = next_line(session, last);
        if let Some(word) = word {
            let is_end = |line: &str| {
                line.trim_start_matches('>').trim_ascii() == word
                    && line.bytes().take_while(|byte| *byte == b' ').count() <= margin
            };
            let end = lines
                .find(|(_, line)| is_end(line))
                .map_or(session.len(), |(end, _)| end);
            parts.push(output..end);
            output = next_line(session, end);
        }
        found = true;
    }
    parts.push(output..session.len());
    parts.retain(|part| !is_chatter(&session[part.clone()]));
    found.then(|| {
        parts
            .into_iter()
            .map(|part| range.start + part.start..range.start + part.end)
            .collect()
    })
}

/// Whether the text is only what kubectl says about a write, such as `configmap/web created`.
fn is_chatter(text: &str) -> bool {
    const VERBS: [&str; 8] = [
        "created",
        "configured",
        "unchanged",
        "serverside-applied",
        "patched",
        "replaced",
        "scaled",
        "edited",
    ];
    lines(text).all(|(_, line)| {
        let mut words = line.split_ascii_whitespace();
        words.next().is_none_or(|name| {
            name.contains('/') && words.next().is_some_and(|verb| VERBS.contains(&verb))
        })
    })
}

/// The word that ends the heredoc which this command line starts.
fn heredoc_word(line: &str) -> Option<&str> {
    let word = line
        .split_once("<<")?
        .1
        .trim_start_matches(['-', ' ', '\'', '"', '\\']);
    let length = word
        .bytes()
        .take_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
        .count();
    (length > 0).then(|| &word[..length])
}

fn starts_heredoc(line: &str) -> bool {
    let has_program = || {
        line.split([' ', '<', '('])
            .any(|word| PROGRAMS.contains(&word))
    };
    heredoc_word(line).is_some() && has_program() && !is_yaml(line.trim_ascii_start())
}

fn is_yaml(line: &str) -> bool {
    let first = line.split(' ').next().unwrap_or_default();
    first.ends_with(':') || first == "-" || first.starts_with(['#', '"', '\'', '{'])
}

/// Whether the line is a prompt, with or without a command, or a command without a prompt. A
/// mistyped line of YAML must never pass for one, because it would be dropped without a word.
fn is_command(line: &str) -> bool {
    let words: Vec<&str> = line.split_ascii_whitespace().take(8).collect();
    let before_key = &words[..words
        .iter()
        .position(|word| word.ends_with(':'))
        .unwrap_or(words.len())];
    let runs_program = |at: usize| {
        words.get(at).is_some_and(|word| PROGRAMS.contains(word)) && before_key.len() > at + 1
    };
    let is_prompt = |(at, word): (usize, &&str)| {
        let has_host = || words[0] == "PS" || words[..=at].iter().any(|word| word.contains('@'));
        word.ends_with(['$', '#', '%', '>', '»', 'λ']) && (runs_program(at + 1) || has_host())
    };
    let starts_with_sign = words.first() == Some(&"$") || line.starts_with(['➜', '❯']);
    !is_yaml(line)
        && (starts_with_sign
            || runs_program(0) && words.len() > 2
            || before_key.iter().enumerate().any(is_prompt))
}

/// The text as YAML can read it although every line has the same margin, or `None` if it needs no
/// help. A margin of spaces is no trouble except before `---`. One with `>` comes from a quotation
/// or a shell's second prompt. Content keeps its offset.
pub(super) fn without_margin(text: &str) -> Option<String> {
    let mut margins = lines(text)
        .filter_map(|(_, line)| Some(&line[..line.find(|c| !matches!(c, ' ' | '\t' | '>'))?]));
    let first = margins.next().filter(|first| !first.is_empty())?;
    // A blank line has no margin to measure, and is blanked as far as it goes.
    let width = margins.fold(first.len(), |width, margin| {
        first
            .bytes()
            .zip(margin.bytes())
            .take(width)
            .take_while(|(a, b)| a == b)
            .count()
    });
    // A document that is one folded string starts with `>` as well.
    if width == 0
        || first.contains('>')
            && !lines(text).any(|(_, line)| is_type_line(line.trim_start_matches([' ', '>'])))
    {
        return None;
    }
    let mut out = String::with_capacity(text.len());
    for (start, line) in lines(text) {
        out.push_str(&text[out.len()..start]);
        let rest = line.get(width..).unwrap_or_default();
        let is_marker = matches!(rest.split([' ', '\t']).next(), Some("---" | "..."));
        let (marker, rest) = rest.split_at(if is_marker { 3 } else { 0 });
        out.push_str(marker);
        out.extend(std::iter::repeat_n(' ', width.min(line.len())));
        out.push_str(rest);
    }
    out.push_str(&text[out.len()..]);
    (out != text).then_some(out)
}
