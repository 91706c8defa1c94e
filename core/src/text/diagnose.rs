//! Recognises text that is not a manifest, where a syntax error would name only a symptom.

use super::ReadErrorKind;
use super::blocks::BlockScalars;
use super::error::OffsetError;
use super::position::{line_end, line_start, lines, next_line};
use super::refuse::{syntax, unclosed};

/// Recognises kubectl's summaries by their first line. Some are valid YAML, so this cannot wait for
/// an error.
pub(super) fn summary(text: &str) -> Option<OffsetError> {
    let start = text.len() - text.trim_ascii_start().len();
    let rest = &text[start..];
    let has_type =
        || lines(text).any(|(_, line)| line.trim_ascii_start().starts_with("apiVersion:"));
    if (rest.starts_with("Name:  ") || rest.starts_with("Name:\t")) && !has_type() {
        Some(ReadErrorKind::DescribeOutput.at(start))
    } else if (rest.starts_with("NAME  ") || rest.starts_with("NAMESPACE  "))
        && !rest[..line_end(rest, 0)].contains(':')
    {
        Some(ReadErrorKind::TableOutput.at(start))
    } else {
        None
    }
}

/// The cause of a fault, if the lines around it show a better one than the parser's.
pub(super) fn explain(text: &str, fault: OffsetError) -> OffsetError {
    let offset = fault.offset.min(text.len());
    let this = line_start(text, offset);
    // The parser may point a little before the tab, or after it.
    if fault.kind == ReadErrorKind::BadIndentation('\t') {
        return fault
            .kind
            .at(text[this..].find('\t').map_or(offset, |at| this + at));
    }
    if !matches!(
        fault.kind,
        ReadErrorKind::Syntax { .. } | ReadErrorKind::BadKey(_)
    ) {
        return fault;
    }
    // A parser notices trouble on the line that causes it, or on the next.
    let previous = line_start(text, text[..this].trim_ascii_end().len());
    let cause = lines(&text[previous..line_end(text, offset)]).find_map(|(start, line)| {
        let start = previous + start;
        let odd_space = line.char_indices().find(|(_, character)| *character != ' ');
        match odd_space {
            Some((at, space)) if space.is_whitespace() && space != '\t' => {
                Some(ReadErrorKind::BadIndentation(space).at(start + at))
            }
            _ => {
                // Braces in the middle of a string are no reason for trouble on the next line.
                let starts_value = |at: &usize| {
                    matches!(
                        line[..*at].trim_end().bytes().last(),
                        None | Some(b':' | b'-')
                    )
                };
                let at = template_action(line).filter(|at| start == this || starts_value(at))?;
                Some(ReadErrorKind::UnrenderedTemplate.at(start + at))
            }
        }
    });
    // An action can span many lines. At the very start of a line it cannot be part of a block
    // scalar.
    let earlier = || lines(&text[..previous]).find(|(_, line)| line.starts_with("{{"));
    let near = || {
        // A comment above everything turns the lines after it into one long string.
        let first = lines(text)
            .take(1)
            .filter(|(_, line)| line.starts_with('/'));
        let around = lines(&text[previous..line_end(text, offset)])
            .map(|(start, line)| (previous + start, line));
        first
            .chain(around)
            .find_map(|(start, line)| lookalike(line, start))
    };
    cause
        .or_else(near)
        .or_else(|| earlier().map(|(start, _)| ReadErrorKind::UnrenderedTemplate.at(start)))
        .unwrap_or(fault)
}

/// A string that lacks its closing quote goes on to the next quote, however far that is, and the
/// parser stumbles only there.
pub(super) fn unclosed_quote(text: &str, fault: &OffsetError) -> Option<OffsetError> {
    let ReadErrorKind::Syntax { .. } = fault.kind else {
        return None;
    };
    let (mut scalars, mut done) = (BlockScalars::default(), 0);
    for (start, line) in lines(text).take_while(|(start, _)| *start <= fault.offset) {
        let end = start + line.len();
        if end < done || done <= start && scalars.contain(line) {
            continue;
        }
        done = done.max(start);
        while let Some(open) = opening_quote(&text[done..end]).map(|at| done + at) {
            done = string_end(text, open)?;
            if done <= end {
                continue;
            }
            let after = &text[done..line_end(text, done)];
            let rest = after.trim_ascii();
            let ends_well = rest.is_empty()
                || rest.starts_with([',', ']', '}'])
                || rest.starts_with('#') && rest != after.trim_ascii_end();
            if !ends_well && (open..=line_end(text, next_line(text, done))).contains(&fault.offset)
            {
                return Some(unclosed().at(open));
            }
            break;
        }
    }
    None
}

/// Where a quote starts a key or a value, in a line or in what follows a string in it.
fn opening_quote(line: &str) -> Option<usize> {
    let code = line.split_once(" #").map_or(line, |(code, _)| code);
    let at = code.find(['"', '\'']).filter(|_| !code.starts_with('#'))?;
    let before = code[..at].trim_ascii_end();
    (before.is_empty() || before.ends_with([':', '-', '[', '{', ','])).then_some(at)
}

/// Where the string that opens here has ended.
fn string_end(text: &str, open: usize) -> Option<usize> {
    let (bytes, mut at) = (text.as_bytes(), open + 1);
    loop {
        at += match (bytes[open], bytes.get(at..)?) {
            (b'"', [b'\\', ..]) | (b'\'', [b'\'', b'\'', ..]) => 2,
            (quote, [byte, ..]) if quote == *byte => return Some(at + 1),
            _ => 1,
        };
    }
}

/// Something on the line that looks like syntax and is not.
fn lookalike(line: &str, start: usize) -> Option<OffsetError> {
    let content = line.trim_ascii_start();
    let start = start + line.len() - content.len();
    if content.starts_with("//") || content.starts_with("/*") {
        let problem = "neither JSON nor YAML has comments that start with a slash";
        return Some(syntax(problem, "Remove the comment, or start it with #.").at(start));
    }
    let after = if content.starts_with("-\u{a0}") {
        1
    } else {
        content.find(':')? + 1
    };
    let refusal = || {
        syntax(
            "a no-break space (U+00A0) stands where a space must",
            "Replace it with an ordinary space.",
        )
    };
    content[after..]
        .starts_with('\u{a0}')
        .then(|| refusal().at(start + after))
}

/// Where the line has a `{{` or `{%` outside quotes and comments.
fn template_action(line: &str) -> Option<usize> {
    let bytes = line.as_bytes();
    let mut quote = None;
    for (at, byte) in bytes.iter().enumerate() {
        let starts_token = at == 0 || b" \t[{,:".contains(&bytes[at - 1]);
        match (quote, byte) {
            (Some(open), _) if open == byte && bytes[at - 1] != b'\\' => quote = None,
            (None, b'"' | b'\'') if starts_token => quote = Some(byte),
            (None, b'#') if starts_token => return None,
            (None, b'{') if matches!(bytes.get(at + 1), Some(b'{' | b'%')) => return Some(at),
            _ => {}
        }
    }
    None
}
