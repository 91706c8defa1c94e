//! Whether Go compiles a regular expression, and its words if not.

/// Go's limit on a count, on the product of nested counts, and on the depth of groups.
const LIMIT: u32 = 1000;

const BAD_RANGE: &str = "invalid character class range";
const BAD_COUNT: &str = "invalid repeat count";

const POSIX_CLASSES: &str =
    "alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit";
const UNICODE_CLASSES: &str = include_str!("unicode_classes.txt");

pub(crate) fn pattern_fault(source: &str) -> Option<String> {
    let (words, piece) = Scanner::new(source).expression().err()?;
    Some(format!("error parsing regexp: {words}: `{piece}`"))
}

/// Go also limits what a pattern compiles to: 3.3 million instructions, 33 million characters in
/// classes, and a tree 1,000 high. A pattern for which this is false is well within all three.
pub(crate) fn may_be_too_large(source: &str) -> bool {
    let weight = Scanner::new(source).expression().unwrap_or(1);
    source.len() > 20_000
        || source.len() * weight as usize > 1_000_000
        || source.matches('(').count() > 200
}

/// What is wrong, and with which piece of the source.
type Scanned<'a, T> = Result<T, (&'static str, &'a str)>;

struct Scanner<'a> {
    source: &'a str,
    at: usize,
    /// No search for the end of a class such as `[:alpha:]` is made beyond this.
    last_posix_end: usize,
}

/// The part of a group that has been read. A weight is the greatest product of nested counts.
#[derive(Default)]
struct Group {
    /// The weight of what a repetition would apply to, if there is anything.
    operand: Option<u32>,
    /// The weight of all before that.
    earlier: u32,
}

impl Group {
    fn weight(&self) -> u32 {
        self.earlier.max(self.operand.unwrap_or(1))
    }

    fn push(&mut self, operand: Option<u32>) {
        (self.earlier, self.operand) = (self.weight(), operand);
    }
}

impl<'a> Scanner<'a> {
    fn new(source: &'a str) -> Self {
        Scanner {
            source,
            at: 0,
            last_posix_end: source.rfind(":]").unwrap_or(0),
        }
    }

    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    fn next(&mut self) -> Option<char> {
        let character = self.rest().chars().next()?;
        self.at += character.len_utf8();
        Some(character)
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_there = self.rest().starts_with(text);
        self.at += if is_there { text.len() } else { 0 };
        is_there
    }

    /// Takes all up to `end` and that too, or else all that is left.
    fn through(&mut self, end: &str) -> Option<&'a str> {
        let found = self.rest().split_once(end);
        self.at = self.source.len() - found.map_or(0, |(_, after)| after.len());
        found.map(|(before, _)| before)
    }

    fn fail<T>(&self, words: &'static str, start: usize) -> Scanned<'a, T> {
        Err((words, &self.source[start..self.at]))
    }

    /// Reads the whole pattern, and gives its weight.
    fn expression(&mut self) -> Scanned<'a, u32> {
        let (mut group, mut outer) = (Group::default(), Vec::new());
        let mut last_repetition = None;
        loop {
            let (start, previous) = (self.at, last_repetition.take());
            if let Some(factor) = self.repetition()? {
                self.eat("?");
                if let Some(previous) = previous {
                    return self.fail("invalid nested repetition operator", previous);
                }
                match group.operand.map(|weight| weight * factor) {
                    None => return self.fail("missing argument to repetition operator", start),
                    Some(weight) if weight > LIMIT => return self.fail(BAD_COUNT, start),
                    Some(weight) => group.operand = Some(weight.max(1)),
                }
                last_repetition = Some(start);
                continue;
            }
            match self.next() {
                None if outer.is_empty() => return Ok(group.weight()),
                None => return Err(("missing closing )", self.source)),
                Some('(') => {
                    if self.opens_group(start)? {
                        outer.push(std::mem::take(&mut group));
                    }
                }
                Some(')') if outer.len() >= LIMIT as usize => {
                    return Err(("expression nests too deeply", self.source));
                }
                Some(')') => {
                    let weight = group.weight();
                    group = outer.pop().ok_or(("unexpected )", self.source))?;
                    group.push(Some(weight));
                }
                Some('|') => group.push(None),
                Some('\\') if self.eat("Q") => {
                    if !self.eat("\\E") && !self.rest().is_empty() {
                        self.through("\\E");
                        group.push(Some(1));
                    }
                }
                Some(first) => {
                    self.atom(first, start)?;
                    group.push(Some(1));
                }
            }
        }
    }

    /// Takes `*`, `+`, `?` or a count, and gives the factor by which it adds weight.
    fn repetition(&mut self) -> Scanned<'a, Option<u32>> {
        let start = self.at;
        if self.eat("*") || self.eat("+") || self.eat("?") {
            return Ok(Some(1));
        }
        match self.count() {
            Some((least, most)) if least.max(most) > LIMIT || least > most => {
                self.fail(BAD_COUNT, start)
            }
            Some((_, most)) => Ok(Some(most)),
            None => {
                // A brace that starts no count is itself.
                self.at = start;
                Ok(None)
            }
        }
    }

    /// The bounds of `{2}`, `{2,5}` or `{2,}`, of which the last weighs as its least.
    fn count(&mut self) -> Option<(u32, u32)> {
        self.eat("{").then_some(())?;
        let least = self.number()?;
        if self.eat(",}") {
            return Some((least.max(1), least.max(1)));
        }
        let most = if self.eat(",") { self.number()? } else { least };
        self.eat("}").then_some((least, most))
    }

    fn number(&mut self) -> Option<u32> {
        let length = self.rest().bytes().take_while(u8::is_ascii_digit).count();
        let digits = &self.rest()[..length];
        self.at += length;
        let is_number = length == 1 || length > 1 && !digits.starts_with('0');
        is_number.then(|| digits.parse().unwrap_or(u32::MAX))
    }

    /// Takes what follows `(`. Flags alone, as in `(?i)`, open no group.
    fn opens_group(&mut self, start: usize) -> Scanned<'a, bool> {
        if !self.eat("?") {
            return Ok(true);
        }
        if !matches!(self.rest(), "P<" | "<") && (self.eat("P<") || self.eat("<")) {
            let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
            return match self.through(">") {
                Some(name) if !name.is_empty() && name.bytes().all(is_word) => Ok(true),
                _ => self.fail("invalid named capture", start),
            };
        }
        let (mut has_minus, mut needs_flag) = (false, false);
        loop {
            match self.next() {
                Some('i' | 'm' | 's' | 'U') => needs_flag = false,
                Some('-') if !has_minus => (has_minus, needs_flag) = (true, true),
                Some(end @ (':' | ')')) if !needs_flag => return Ok(end == ':'),
                _ => return self.fail("invalid or unsupported Perl syntax", start),
            }
        }
    }

    fn atom(&mut self, first: char, start: usize) -> Scanned<'a, ()> {
        match first {
            '[' => self.class(start),
            '\\' if self.rest().starts_with(['A', 'b', 'B', 'z']) => {
                self.at += 1;
                Ok(())
            }
            '\\' => {
                self.at = start;
                if !self.named_class()? {
                    self.single(start)?;
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// Takes what follows the `[` at `start`. Its first member may be `]`.
    fn class(&mut self, start: usize) -> Scanned<'a, ()> {
        self.eat("^");
        loop {
            let member = self.at;
            if member + 2 <= self.last_posix_end && self.eat("[:") {
                let name = self.through(":]").unwrap_or_default();
                let name = name.strip_prefix('^').unwrap_or(name);
                if !POSIX_CLASSES.split(' ').any(|known| known == name) {
                    return self.fail(BAD_RANGE, member);
                }
            } else if !self.named_class()? {
                let low = self.single(start)?;
                let is_range = matches!(self.rest().as_bytes(), [b'-', next, ..] if *next != b']');
                if is_range && self.eat("-") && self.single(start)? < low {
                    return self.fail(BAD_RANGE, member);
                }
            }
            if self.eat("]") {
                return Ok(());
            }
        }
    }

    /// Takes a class such as `\d` or `\p{Greek}`, and says whether there was one.
    fn named_class(&mut self) -> Scanned<'a, bool> {
        let start = self.at;
        match self.rest().as_bytes() {
            [b'\\', b'd' | b'D' | b's' | b'S' | b'w' | b'W', ..] => self.at += 2,
            [b'\\', b'p' | b'P', ..] => {
                self.at += 2;
                let name = match self.next() {
                    Some('{') => self.through("}").unwrap_or_default(),
                    _ => &self.source[start + 2..self.at],
                };
                if !is_unicode_class(name.strip_prefix('^').unwrap_or(name)) {
                    return self.fail(BAD_RANGE, start);
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Takes one character, plain or escaped, and gives its code. `class` is where the class starts
    /// that would be left open without one.
    fn single(&mut self, class: usize) -> Scanned<'a, u32> {
        let start = self.at;
        match self.next() {
            None => self.fail("missing closing ]", class),
            Some('\\') if self.rest().is_empty() => {
                Err(("trailing backslash at end of expression", ""))
            }
            Some('\\') => match self.escaped() {
                Some(code) => Ok(code),
                None => self.fail("invalid escape sequence", start),
            },
            Some(character) => Ok(character.into()),
        }
    }

    fn escaped(&mut self) -> Option<u32> {
        let is_octal = |character: char| character.is_digit(8);
        match self.next()? {
            // One digit alone would be a backreference, which Go does not have.
            first @ '0'..='7' if first == '0' || self.rest().starts_with(is_octal) => {
                let mut code = first.to_digit(8)?;
                for _ in 0..2 {
                    if self.rest().starts_with(is_octal) {
                        code = code * 8 + self.next()?.to_digit(8)?;
                    }
                }
                Some(code)
            }
            'x' if self.eat("{") => {
                let mut code = self.next()?.to_digit(16)?;
                while code <= char::MAX.into() {
                    if self.eat("}") {
                        return Some(code);
                    }
                    code = code * 16 + self.next()?.to_digit(16)?;
                }
                None
            }
            'x' => {
                let (high, low) = (self.next()?, self.next()?);
                Some(high.to_digit(16)? * 16 + low.to_digit(16)?)
            }
            letter if letter.is_ascii_alphanumeric() => {
                // In the order of their codes, from the bell on. `\b` is no character.
                let position = "a-tnvfr".find(letter)?;
                Some(7 + position as u32)
            }
            other => other.is_ascii().then_some(other.into()),
        }
    }
}

/// From Go 1.25, neither case nor separators count, and a category has its long name too.
fn is_unicode_class(name: &str) -> bool {
    let name = name.replace(['_', '-', ' '], "");
    let mut known = UNICODE_CLASSES.split_ascii_whitespace();
    known.any(|known| known.replace('_', "").eq_ignore_ascii_case(&name))
}
