// Rules that the generator would not come upon.
const spelled = (value) => `{'': true}[string(${value})]`;

/** Loops whose cost lies on either side of the limit, which tells what one round costs: `cost`, and 1,000 more. */
const nearLimit = (body, cost) =>
  [-0.5, 0.5].map((side) => {
    const ballast = `!'${"a".repeat(1000)}'.contains('${"b".repeat(100)}')`;
    return `lists.range(${Math.round(1e6 / (1001 + cost + side))}).all(x, ${ballast} && (${body}))`;
  });

export const WRITTEN = [
  ...["", "a b", "a b c", "(1", "((1", "[1", "[1 2]", "[1,,]", "[,]", "{1}", "{1:", "f(1,)", "f(", "1 ? 2", "1 ? 2 3"],
  ...["self.", "self.true", "self.in", "self.?", ".", "-", "!", "!-x", "-!x", "self[", "self[]", "self[1", "1 +* 2"],
  ...["'a", "'\\q'", "'\\ud800' == ''", "b'\\u0041' == b''", "1 & 2", "0x", "1e999 > 0.0", "9223372036854775808 > 0"],
  ...["if", "has(self)", "has(self.?s)", "[1].all(1, true)", "[1].map(x.y, 1)", "[1].all(x, x, true)", "A{a: 1}"],
  ...["1.optMap(1, 1)", "// only\ntrue", ".self.b", "1", "dyn(true)", "[1, 'a'] == []", "{1: 1, 'a': 'b'} == {}"],
  ...["[?1] == []", "type(1) == duration", "type(self.at) == google.protobuf.Timestamp", "self.name()", "self.free.x"],
  ...["int('x') > 0", "'a'.find('(') == ''", "'%'.format([1]) == ''", "'%d'.format([]) == ''", "''.format([1]) == ''"],
  ...["'%.f'.format([1.0]) == ''", "[].all(x, x.y == 1)", "[].sum() == 0", "[[]] == [[1]]", "url('/').host == ''"],
  `${"(".repeat(250)}true${")".repeat(250)}`,
  `${"(".repeat(249)}true${")".repeat(249)}`,
  Array(400).fill("self.b").join(" || "),
  ...["self.at.getHours('Europe/Paris')", "'%e'.format([1.5])", "'é'.matches('\\\\p{Latin}')"].map(spelled),
  ...["quantity('1') == quantity('0').add(1)", "size(self.set + ['a', 'z', 'z'])", "dyn(1).all(x, x)"].map(spelled),
  ...["size([1, 2].transformMapEntry(i, x, {1: x}))", "dyn([1])[0.0]", "dyn({1: 2})[1u]", "dyn([1])['a']"].map(spelled),
  ...["[2u, 1u].sort()[0]", "[dyn(1), dyn('a')].sort()[0]", "lists.range(-1).size()", "0.0 / 0.0 < 1.0"].map(spelled),
  ...String.raw`\p{L}+ \PL+ [\p{Lu}\d]+ [^\p{Ll}]+ \p{^N}+ \p{P} \p{S} \p{Lo}+ \p{Z} \p{Mn}`
    .split(" ")
    .map((pattern) => spelled(`'naïve Łódź, Ωж 日本½7€_+'.findAll(r'${pattern}').join('|')`)),
  "[1, self.keyed[9].port].distinct() == [] || true",
  "lists.range(2000000).size() > 0",
  ...nearLimit("x >= 0", 6),
  ...nearLimit("has(self.inner) || true", 5),
  ...nearLimit("[x][0] == x", 19),
  ...nearLimit("(x > 0 ? x : 1) in [1] || true", 6),
  ...nearLimit("[1].map(y, y).size() == 1", 20),
  ...nearLimit("optional.of(x).orValue(1) >= 0", 7),
];
