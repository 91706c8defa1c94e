//! What Go's `encoding/json` says of a text that a field holds.

/// Go refuses anything deeper.
const MAX_DEPTH: usize = 10_000;

/// Why the bytes are not a JSON object. Go takes `null` for one.
pub(in crate::validation) fn object_fault(bytes: &[u8]) -> Option<String> {
    syntax_fault(bytes).or_else(|| {
        let found = match bytes.trim_ascii_start().first()? {
            b'{' | b'n' => return None,
            b'[' => "array",
            b'"' => "string",
            b't' | b'f' => "bool",
            _ => "number",
        };
        Some(format!(
            "json: cannot unmarshal {found} into Go value of type map[string]interface {{}}"
        ))
    })
}

pub(in crate::validation) fn syntax_fault(bytes: &[u8]) -> Option<String> {
    Scanner { bytes, at: 0 }.document().err()
}

struct Scanner<'a> {
    bytes: &'a [u8],
    at: usize,
}

type Scanned<T = ()> = Result<T, String>;

impl Scanner<'_> {
    fn document(&mut self) -> Scanned {
        // The closing bracket of each list and object that is open.
        let mut open = Vec::new();
        loop {
            let first = self.token()?;
            if let b'[' | b'{' = first {
                if open.len() == MAX_DEPTH {
                    return Err(self.unexpected("exceeded max depth"));
                }
                self.at += 1;
                let close = if first == b'[' { b']' } else { b'}' };
                if self.token()? != close {
                    open.push(close);
                    self.key_if(close)?;
                    continue;
                }
                self.at += 1;
            } else {
                self.scalar(first)?;
            }
            if !self.next_element(&mut open)? {
                return match self.token() {
                    Ok(_) => Err(self.unexpected("after top-level value")),
                    Err(_) => Ok(()),
                };
            }
        }
    }

    /// Reads on from the end of a value, and says whether another one comes.
    fn next_element(&mut self, open: &mut Vec<u8>) -> Scanned<bool> {
        while let Some(&close) = open.last() {
            let byte = self.token()?;
            if byte != b',' && byte != close {
                return Err(self.unexpected(match close {
                    b']' => "after array element",
                    _ => "after object key:value pair",
                }));
            }
            self.at += 1;
            if byte == b',' {
                self.key_if(close)?;
                return Ok(true);
            }
            open.pop();
        }
        Ok(false)
    }

    /// Reads a key and its colon, if `close` is that of an object.
    fn key_if(&mut self, close: u8) -> Scanned {
        if close == b'}' {
            self.token()?;
            self.expect(b"\"", "looking for beginning of object key string")?;
            self.string()?;
            self.token()?;
            self.expect(b":", "after object key")?;
        }
        Ok(())
    }

    fn scalar(&mut self, first: u8) -> Scanned {
        let word = match first {
            b'-' | b'0'..=b'9' => return self.number(),
            b't' => "true",
            b'f' => "false",
            b'n' => "null",
            _ => {
                self.expect(b"\"", "looking for beginning of value")?;
                return self.string();
            }
        };
        word.chars().try_for_each(|letter| {
            let context = format!("in literal {word} (expecting '{letter}')");
            self.expect(&[letter as u8], &context)
        })
    }

    /// Starts after the opening quote.
    fn string(&mut self) -> Scanned {
        while !self.skip(b"\"") {
            match self.bytes.get(self.at) {
                None => return Err(ENDED.into()),
                Some(..0x20) => return Err(self.unexpected("in string literal")),
                Some(b'\\') => self.escape()?,
                Some(_) => self.at += 1,
            }
        }
        Ok(())
    }

    fn escape(&mut self) -> Scanned {
        self.at += 1;
        if !self.skip(b"u") {
            return self.expect(br#"bfnrt\/""#, "in string escape code");
        }
        let context = "in \\u hexadecimal character escape";
        (0..4).try_for_each(|_| self.expect(b"0123456789abcdefABCDEF", context))
    }

    fn number(&mut self) -> Scanned {
        self.skip(b"-");
        if !self.skip(b"0") {
            self.digits("in numeric literal")?;
        }
        if self.skip(b".") {
            self.digits("after decimal point in numeric literal")?;
        }
        if self.skip(b"eE") {
            self.skip(b"+-");
            self.digits("in exponent of numeric literal")?;
        }
        Ok(())
    }

    fn digits(&mut self, context: &str) -> Scanned {
        self.expect(b"0123456789", context)?;
        while self.skip(b"0123456789") {}
        Ok(())
    }

    /// The next byte that is not white space.
    fn token(&mut self) -> Scanned<u8> {
        while self.skip(b" \t\r\n") {}
        self.bytes.get(self.at).copied().ok_or_else(|| ENDED.into())
    }

    fn skip(&mut self, any: &[u8]) -> bool {
        let is_next = (self.bytes.get(self.at)).is_some_and(|byte| any.contains(byte));
        self.at += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, any: &[u8], context: &str) -> Scanned {
        match self.skip(any) {
            true => Ok(()),
            false => Err(self.unexpected(context)),
        }
    }

    /// Go ends the text with a space, which is what it blames inside a literal.
    fn unexpected(&self, context: &str) -> String {
        let character = match self.bytes.get(self.at).copied().unwrap_or(b' ') {
            b'\'' => "\\'".into(),
            b'"' => "\"".into(),
            byte => {
                let quoted = crate::value::Quoted(&char::from(byte).to_string()).to_string();
                quoted[1..quoted.len() - 1].to_owned()
            }
        };
        format!("invalid character '{character}' {context}")
    }
}

const ENDED: &str = "unexpected end of JSON input";
