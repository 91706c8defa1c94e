//! Unicode's general categories, for `\p{L}` and the like in a pattern.
//!
//! The whole table is too large to ship. This part has the common letters of the Latin, Greek,
//! Cyrillic, Hebrew, Arabic, Chinese, Japanese and Korean scripts, and common symbols.

/// Code points and their ranges, in hexadecimal.
const CATEGORIES: &[(&str, &str)] = &[
    ("Cc", "0-1F 7F-9F"),
    ("Cf", "AD"),
    (
        "Ll",
        "61-7A B5 DF-F6 F8-FF 101 103 105 107 109 10B 10D 10F 111 113 115 117 119 11B 11D 11F \
         121 123 125 127 129 12B 12D 12F 131 133 135 137-138 13A 13C 13E 140 142 144 146 \
         148-149 14B 14D 14F 151 153 155 157 159 15B 15D 15F 161 163 165 167 169 16B 16D 16F \
         171 173 175 177 17A 17C 17E-17F 3AC-3CE 430-45F",
    ),
    (
        "Lo",
        "AA BA 5D0-5EA 621-63F 641-64A 3041-3096 30A1-30FA 4E00-9FFF AC00-D7A3",
    ),
    (
        "Lu",
        "41-5A C0-D6 D8-DE 100 102 104 106 108 10A 10C 10E 110 112 114 116 118 11A 11C 11E \
         120 122 124 126 128 12A 12C 12E 130 132 134 136 139 13B 13D 13F 141 143 145 147 14A \
         14C 14E 150 152 154 156 158 15A 15C 15E 160 162 164 166 168 16A 16C 16E 170 172 174 \
         176 178-179 17B 17D 386 388-38A 391-3A1 3A3-3AB 400-42F",
    ),
    ("Nd", "30-39 660-669"),
    ("No", "B2-B3 B9 BC-BE"),
    ("Pc", "5F"),
    ("Pd", "2D 2010-2015"),
    ("Pe", "29 5D 7D"),
    ("Pf", "BB 2019 201D"),
    ("Pi", "AB 2018 201B-201C 201F"),
    (
        "Po",
        "21-23 25-27 2A 2C 2E-2F 3A-3B 3F-40 5C A1 A7 B6-B7 BF 2016-2017 2020-2027",
    ),
    ("Ps", "28 5B 7B 201A 201E"),
    ("Sc", "24 A2-A5 20AC"),
    ("Sk", "5E 60 A8 AF B4 B8"),
    ("Sm", "2B 3C-3E 7C 7E AC B1 D7 F7"),
    ("So", "A6 A9 AE B0 1F600-1F64F"),
    ("Zl", "2028"),
    ("Zp", "2029"),
    ("Zs", "20 A0"),
];

fn ranges(listed: &str) -> impl Iterator<Item = (&str, &str)> {
    let each = listed.split(' ');
    each.map(|range| range.split_once('-').unwrap_or((range, range)))
}

pub(super) fn is_listed(character: char) -> bool {
    let code = |digits| u32::from_str_radix(digits, 16).unwrap_or(0);
    let mut all = CATEGORIES.iter().flat_map(|(_, listed)| ranges(listed));
    character.is_ascii()
        || all.any(|(from, to)| (code(from)..=code(to)).contains(&character.into()))
}

/// For a text that starts with a category's escape: its length, and the listed characters that it
/// stands for, as the inside of a class.
pub(super) fn category(text: &str) -> Option<(usize, String)> {
    let rest = text.strip_prefix("\\p").or(text.strip_prefix("\\P"))?;
    let (name, length) = match rest.as_bytes() {
        [b'{', inner @ ..] => {
            let end = inner.iter().take(4).position(|byte| *byte == b'}')?;
            (&rest[1..=end], end + 4)
        }
        _ => (rest.get(..1)?, 3),
    };
    let is_negated = text.starts_with("\\P") != name.starts_with('^');
    let name = name.trim_start_matches('^');
    // Go reads `C` and `Cn` differently from one version to the next, and any other is a script.
    if !name.starts_with(['L', 'M', 'N', 'P', 'S', 'Z']) && !matches!(name, "Cc" | "Cf")
        || name.len() > 2
        || name.ends_with(|last: char| name.len() == 2 && !last.is_ascii_lowercase())
    {
        return None;
    }
    // A class may not be empty, and no listed character is this one.
    let mut class = String::from(r"\x{10FFFF}");
    for (_, listed) in CATEGORIES
        .iter()
        .filter(|(own, _)| own.starts_with(name) != is_negated)
    {
        for (from, to) in ranges(listed) {
            class += &format!(r"\x{{{from}}}-\x{{{to}}}");
        }
    }
    Some((length, class))
}
