//! Finding lines by a path as people write it: `env.DEBUG`, `containers[0].env`, `/spec/replicas`.

use fieldlens::inspect::Path;

/// Is shown an object's lines in order, since an item's position is not in its path.
pub(crate) struct Search {
    typed: String,
    dotted: String,
    /// The object, and each field around the last line.
    around: Vec<Level>,
}

#[derive(Default)]
struct Level {
    /// Where in `dotted` the name of a member or an item of this one may start, besides 0.
    offsets: Vec<usize>,
    /// Whether the search has ended here or further out.
    is_found: bool,
    /// How many members or items it has had so far.
    children: usize,
}

/// Lower case, with a dot before each step, however that was set off.
fn dotted(path: &str) -> String {
    let mut out = String::new();
    for character in path.chars() {
        match character {
            '.' | '[' | '/' | ',' if !out.is_empty() && !out.ends_with('.') => out.push('.'),
            '.' | '[' | '/' | ',' | ']' | '"' | '\'' | '\\' | '{' | '}' | '$' => {}
            other => out.push(other.to_ascii_lowercase()),
        }
    }
    out.trim_end_matches('.').into()
}

/// What a step of a path may be called. An item goes by its keys, or by the value of one of them.
fn names(step: &str) -> Vec<String> {
    let mut names = vec![dotted(step)];
    if step.starts_with('[') {
        names.push("*".into());
        for key in step.split(',') {
            names.push(dotted(key));
            names.extend(key.split_once('=').map(|(_, value)| dotted(value)));
        }
    }
    names
}

impl Search {
    pub fn new(typed: &str) -> Search {
        Search {
            typed: typed.trim().to_ascii_lowercase(),
            dotted: dotted(typed.trim()),
            around: vec![Level::default()],
        }
    }

    /// Whether the next line is at or inside what is sought. `inherited` is how many steps of its
    /// path began on earlier lines.
    pub fn finds(&mut self, path: &Path, inherited: usize) -> bool {
        if self.dotted.is_empty() {
            return true;
        }
        self.around.truncate(inherited + 1);
        for step in path.iter().skip(inherited) {
            let level = self.enter(&step.to_string());
            self.around.extend(level);
        }
        self.around.last().is_some_and(|level| level.is_found)
            || path.to_string().to_ascii_lowercase().contains(&self.typed)
    }

    fn enter(&mut self, step: &str) -> Option<Level> {
        let parent = self.around.last_mut()?;
        let (is_item, position) = (step.starts_with('['), parent.children.to_string());
        parent.children += 1;
        let mut level = Level {
            // A path may pass over an item: `containers.image`.
            offsets: Vec::from_iter(parent.offsets.iter().copied().filter(|_| is_item)),
            is_found: parent.is_found,
            children: 0,
        };
        let mut names = names(step);
        names.extend(is_item.then_some(position));
        for offset in parent.offsets.iter().chain(&[0]) {
            let rest = &self.dotted[*offset..];
            // The last name may be half typed, but `[1]` is not the start of `[10]`.
            let is_open = !rest.bytes().all(|byte| byte.is_ascii_digit());
            for name in &names {
                level.is_found |= rest == name || is_open && name.starts_with(rest);
                let after = rest.strip_prefix(name.as_str());
                let next = offset + name.len() + 1;
                if after.is_some_and(|after| after.starts_with('.'))
                    && !level.offsets.contains(&next)
                {
                    level.offsets.push(next);
                }
            }
        }
        Some(level)
    }
}
