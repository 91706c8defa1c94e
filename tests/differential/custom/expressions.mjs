// Random CEL expressions over one object that has a field of every type. Most are well typed.
const text = (extra) => ({ type: "string", maxLength: 60, ...extra });
const list = (items, extra) => ({ type: "array", maxItems: 8, items, ...extra });
const item = {
  type: "object",
  required: ["name"],
  properties: { name: text(), port: { type: "integer" }, tags: list(text({ maxLength: 5 }), { maxItems: 30 }) },
};
const keyed = list(item, { "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"] });
const set = (items) => list(items, { "x-kubernetes-list-type": "set" });

const words = (all) => all.split(" ");
const TEXTS = {
  string: ["", " pad ", "a b", ...words("a b web Web-1 a,b,c naïve é€ 10 -3 +4 1.5 1e3 true x-")],
  url: words(
    "https://example.com https://u:p@Example.com:8443/a%20b/c?k=1&k=2&z#f /path example.com http://[::1]:80/ " +
      "http://a:b/ http://a/%zz mailto:a@b //h/p http://a/é?q=a+b;c * :x http://[::1 http://h:/ http://a%41/",
  ),
  ip: words(
    "127.0.0.1 10.1.2.3 0.0.0.0 224.0.0.9 169.254.0.1 255.255.255.255 ::1 :: 2001:DB8::1 2001:db8:0:0:1:0:0:1 " +
      "fe80::1%eth0 ff02::2 ::ffff:1.2.3.4 ::1.2.3.4 010.0.0.1 1.2.3 1.2.3.4.5 1..2 256.1.1.1 1:2 1::2::3 12345:: a",
  ),
  cidr: words("10.0.0.0/8 10.1.2.3/8 10.1.0.0/16 0.0.0.0/0 ::/0 2001:db8::1/32 10.0.0.0/33 10.0.0.0/08 10.0.0.0 x/1"),
  quantity: words("0 1 1.0 1000m 500m 1.5 1k 1Ki 1Gi 1.5Gi 1024Mi 1e3 -2M 100n 9Ei 9223372036854775807 1x . 1ee"),
  semver: words("1.2.3 1.2.3-rc.1 1.2.3-rc.10 1.2.3-a+b v1.2 01.2.3 1 1.2-x 1.2.3- 1.2.3+ 1.2.3-01 1..3 2.0.0 x.y.z"),
  duration: words("0 1h30m 90m -5s 1.5h 1ns 1d 2562047h soon"),
  timestamp: words(
    "2024-02-29T23:30:00Z 2025-01-01T00:00:00.25+05:30 1969-12-31T23:59:59.999999999Z 9999-12-31T23:59:59Z 2024-01-02",
  ),
  pattern: words("^[a-z]+$ [0-9]+ a* b| ^.$ (?i)WEB [,-] ( a{2,1}"),
};

/** Each field's schema, and values that it may have. */
const FIELDS = {
  i: [{ type: "integer" }, [0, 1, -3, 7, 100, 2 ** 53 - 1]],
  d: [{ type: "number" }, [0, 2, 0.5, -1.5, 1234567.125]],
  b: [{ type: "boolean" }, [true, false]],
  s: [text(), TEXTS.string],
  long: [{ type: "string" }, TEXTS.string],
  mode: [{ type: "string", enum: ["a", "web"] }, ["a", "web"]],
  "a-b.c": [text(), TEXTS.string],
  namespace: [text(), TEXTS.string],
  either: [{ "x-kubernetes-int-or-string": true }, [0, 7, "web", "50%"]],
  at: [{ type: "string", format: "date-time" }, TEXTS.timestamp.slice(0, 4)],
  day: [{ type: "string", format: "date" }, ["2024-02-29", "1999-12-31"]],
  wait: [{ type: "string", format: "duration" }, ["1h30m", "3 days", "0"]],
  blob: [text({ format: "byte" }), ["YQ==", "YWJj", "+/8="]],
  ints: [list({ type: "integer" }), [[], [1], [1, 2, 3], [3, 1, 3]]],
  texts: [{ type: "array", items: text() }, [[], ["a"], ["a", "b"], ["b", "a", "b"]]],
  set: [set(text()), [[], ["a", "b"], ["b", "a"], ["web"]]],
  reals: [set({ type: "number" }), [[], [0.5], [2, 0.5]]],
  keyed: [keyed, [[], [{ name: "a", port: 1, tags: ["a"] }, { name: "b" }], [{ name: "b", port: 7, tags: [] }]]],
  labels: [{ type: "object", maxProperties: 5, additionalProperties: text() }, [{}, { a: "b" }, { web: "" }]],
  inner: [item, [{ name: "a" }, { name: "web", port: 7, tags: ["a", "b"] }]],
  free: [{ type: "object", "x-kubernetes-preserve-unknown-fields": true }, [{}, { x: 1 }]],
};

const mapFields = (each) => Object.fromEntries(Object.entries(FIELDS).map(([name, field]) => [name, each(field)]));

export const SUBJECT = { type: "object", properties: mapFields(([schema]) => schema) };

export const randomSubject = (random) =>
  mapFields(([, values]) => (random.chance(0.93) ? random.pick(values) : undefined));

const forms = (all) => all.trim().split(/\s*(?:;\s|\n)\s*/);
const quoted = (texts) => texts.map((one) => `'${one}'`);

/**
 * By type, the leaves and then the other forms. `<int>` is any expression of that type, `<T>` is one of a type that is
 * drawn for the form, and `<O>` likewise but ordered. `<bool|x int>` may use `x` as an int.
 */
const GRAMMAR = {
  bool: [
    `true; false; self.b; has(self.s); has(self.inner.port); has(self.labels.a); self == oldSelf
     self.free == oldSelf.free; self.reals == oldSelf.reals; self.?inner.port.hasValue()`,
    `!<bool>; <bool> && <bool>; <bool> || <bool>; <T> == <T>; <T> == <T>; <T> != <T>; <O> < <O>; <O> >= <O>
     <int> <= <double>; <uint> > <int>; <string> in <texts>; <int> in <ints>; <string> in <map>; bool(<string>)
     <string>.contains(<string>); <string>.startsWith(<string>); <string>.endsWith(<string>)
     <string>.matches(<pattern>); matches(<string>, <pattern>); <ints>.isSorted(); <texts>.isSorted()
     <ints>.all(x, <bool|x int>); <texts>.exists(x, <bool|x string>); <ints>.exists_one(x, <bool|x int>)
     <map>.all(k, v, <bool|v string>); <map>.exists(k, <bool|k string>); <texts>.existsOne(n, x, <bool|n int>)
     <items>.all(e, <bool|e item>); <items>.all(e, e.tags.all(t, t != e.name && <bool|t string>))
     sets.contains(<texts>, <texts>); sets.intersects(<ints>, <ints>); sets.equivalent(<texts>, <texts>)
     <texts>.includes(<string>); <optional>.hasValue(); type(<T>) == type(<dyn>); type(<dyn>) == string
     isURL(<url$>); isIP(<ip$>); isCIDR(<cidr$>); isQuantity(<quantity$>); isSemver(<semver$>, <bool>)
     ip.isCanonical(<ip$>); <ip>.isLoopback(); <ip>.isGlobalUnicast(); <ip>.isLinkLocalUnicast()
     <ip>.isLinkLocalMulticast(); <ip>.isUnspecified(); <cidr>.containsIP(<ip>); <cidr>.containsIP(<ip$>)
     <cidr>.containsCIDR(<cidr>); <cidr>.containsCIDR(<cidr$>); <quantity>.isInteger()
     <quantity>.isLessThan(<quantity>); <semver>.isGreaterThan(<semver>); <T> == null`,
  ],
  int: [
    "0; 1; 2; -1; 7; 0x10; 9223372036854775807; -9223372036854775808; self.i; oldSelf.i; self.inner.port",
    `<int> + <int>; <int> - <int>; <int> * <int>; <int> / <int>; <int> % <int>; -<int>; size(<string>)
     <texts>.size(); size(<map>); size(<bytes>); int(<O>); <ints>[<int>]; <ints>.sum(); <ints>.max(); <item>.port
     <string>.indexOf(<string>); <string>.indexOf(<string>, <int>); <string>.lastIndexOf(<string>)
     <string>.lastIndexOf(<string>, <int>); <texts>.indexOf(<string>); <ints>.lastIndexOf(<int>)
     <timestamp>.getFullYear(); <timestamp>.getMonth(); <timestamp>.getDate('-08:00'); <timestamp>.getDayOfMonth()
     <timestamp>.getDayOfWeek('UTC'); <timestamp>.getDayOfYear('+05:30'); <timestamp>.getHours('02:00')
     <timestamp>.getMilliseconds(); <duration>.getMinutes(); <duration>.getMilliseconds(); <ip>.family()
     <cidr>.prefixLength(); <quantity>.asInteger(); sign(<quantity>); <quantity>.compareTo(<quantity>)
     <semver>.minor(); <semver>.compareTo(<semver>); <ints>.first().orValue(<int>); size(<items>)`,
  ],
  uint: [
    "0u; 3u; 18446744073709551615u",
    "uint(<O>); <uint> + <uint>; <uint> - <uint>; <uint> * <uint>; <uint> % <uint>",
  ],
  double: [
    "0.0; .5; -2.0; 1e21; 1e-7; self.d",
    "double(<O>); <double> / <double>; <double> * <double>; -<double>; self.reals.sum(); <quantity>.asApproximateFloat()",
  ],
  string: [
    `${quoted(TEXTS.string).join("; ")}; "\\t\\x41\\u00e9\\""; r'\\d'; '''a'b'''; self.s; self.s; self.long; self.mode
     self.a__dash__b__dot__c; self.namespace; self.__namespace__; self.labels.a; self.\`a-b.c\``,
    `<string> + <string>; string(<O>); string(<ip>); string(<cidr>); <texts>[<int>]; <map>[<string>]; <item>.name
     <string>.charAt(<int>); <string>.substring(<int>); <string>.substring(<int>, <int>); <string>.trim()
     <string>.lowerAscii(); <string>.upperAscii(); <string>.replace(<string>, <string>); <texts>.min()
     <string>.replace(<string>, <string>, <int>); <texts>.join(); <texts>.join(<string>); strings.quote(<string>)
     <string>.find(<pattern>); <optional>.value(); <optional>.orValue(<string>); '%s'.format([<T>])
     '%d%%, %s'.format([<int>, [<T>]]); '%.2f %f'.format([<double>, <double>]); '%x %o %b'.format([<O>, <int>, <O>])
     <string>.format([<T>]); '%s %z'.format([<T>, 1]); <url>.getScheme(); <url>.getHost(); <url>.getHostname()
     <url>.getPort(); <url>.getEscapedPath(); '%s'.format([<url>.getQuery()])`,
  ],
  bytes: ["b''; b'a'; b'\\xff\\101'; self.blob", "bytes(<string>); <bytes> + <bytes>"],
  duration: ["self.wait; duration('1m')", "duration(<duration$>); <duration> + <duration>; <timestamp> - <timestamp>"],
  timestamp: [
    "self.at; self.day; timestamp(0)",
    "timestamp(<timestamp$>); timestamp(<int>); <timestamp> + <duration>; <timestamp> - <duration>",
  ],
  ints: [
    "[]; [1, 2]; self.ints",
    `[<int>, <int>]; <ints> + <ints>; <ints>.filter(x, <bool|x int>); <texts>.map(x, <int|x string>); <ints>.sort()
     <ints>.map(x, <bool|x int>, <int|x int>); <texts>.transformList(n, x, <int|n int>); lists.range(<int> % 9)
     <ints>.slice(<int>, <int>); <ints>.distinct(); [<ints>, <ints>].flatten(); [[<ints>]].flatten(<int>)`,
  ],
  texts: [
    "['a', 'b']; self.texts; self.set; self.set; self.inner.tags",
    `[<string>]; [?<optional>, <string>]; <texts> + <texts>; <string>.split(<string>); <string>.split(<string>, <int>)
     <string>.findAll(<pattern>); <string>.findAll(<pattern>, <int>); <texts>.reverse(); <items>.map(e, <string|e item>)
     <texts>.sortBy(x, <O|x string>); optional.unwrap([<optional>]); <format>.validate(<string>).orValue([])
     format.uri().validate(<url$>).orValue([]); format.datetime().validate(<timestamp$>).orValue([])`,
  ],
  map: [
    "{}; {'a': 'b'}; self.labels",
    `{<string>: <string>}; {?<string>: <optional>}; <map>.transformMap(k, v, <string|v string>)
     <map>.transformMapEntry(k, v, <bool|k string>, {v: k})`,
  ],
  item: ["self.keyed[0]; self.keyed[1]", "<items>[<int>]"],
  items: ["self.keyed; oldSelf.keyed", "<items> + <items>; <items>.filter(e, <bool|e item>); <items>.reverse()"],
  optional: [
    "optional.none(); self.?s; self.?inner.name; self.labels.?web; self.?labels[?'a']",
    `optional.of(<string>); optional.ofNonZeroValue(<string>); <optional>.or(<optional>); <texts>[?<int>]
     <map>[?<string>]; <optional>.optMap(x, <string|x string>); <optional>.optFlatMap(x, <optional|x string>)
     <texts>.last(); optional.of(self).s; optional.of(self).?a__dash__b__dot__c`,
  ],
  dyn: ["self.either", "dyn(<T>); dyn(<O>)"],
  url: ["url('/a')", "url(<url$>)"],
  ip: ["ip('10.0.0.1')", "ip(<ip$>); ip(<ip$>); <cidr>.ip()"],
  cidr: ["cidr('10.0.0.0/8')", "cidr(<cidr$>); cidr(<cidr$>); <cidr>.masked()"],
  quantity: [
    "quantity('1')",
    "quantity(<quantity$>); quantity(<quantity$>); <quantity>.add(<quantity>); <quantity>.sub(<int>)",
  ],
  semver: ["semver('1.2.3')", "semver(<semver$>); semver(<semver$>, true)"],
  format: [
    words("dns1123Label dns1123SubdomainPrefix dns1035Label qualifiedName labelValue uuid byte date")
      .map((name) => `format.${name}()`)
      .join("; "),
    "format.named('dns1123LabelPrefix').value(); format.named(<string>).value()",
  ],
};

const TYPES = Object.keys(GRAMMAR);
const ORDERED = words("bool int uint double string bytes duration timestamp");
const STRAY = [...words("( ) [ ] { } , . ? : ! - + && = == ' \\ # 1 x in if null self. has("), " ", "\n"];

function expression(random, type, depth, variables) {
  if (type.endsWith("$") || type === "pattern") return random.pick(quoted(TEXTS[type.replace("$", "")]));
  const named = variables.filter((variable) => variable.type === type).map(({ name }) => name);
  if (named.length && random.chance(0.6)) return random.pick(named);
  const [leaves, others] = GRAMMAR[type].map(forms);
  const isOpaque = leaves.length === 1 && type !== "dyn";
  if (depth < (isOpaque ? -1 : 1) || random.chance(0.15)) return random.pick(leaves);
  const form = random.chance(0.04) ? `<bool> ? <${type}> : <${type}>` : random.pick(others);
  const drawn = { T: random.pick(TYPES), O: random.pick(ORDERED) };
  const filled = form.replace(/<([\w$]+)(?:\|(\w+) (\w+))?>/g, (_, hole, name, kind) => {
    const wanted = random.chance(0.03) ? random.pick(["dyn", "dyn", ...TYPES.slice(0, 6)]) : (drawn[hole] ?? hole);
    const outer = variables.filter((variable) => variable.name !== name);
    return expression(random, wanted, depth - 1, name ? [...outer, { name, type: kind }] : outer);
  });
  return /^[!-]|> [^ ]+ /.test(form) ? `(${filled})` : filled;
}

function garbled(source, random) {
  const characters = [...source];
  const at = random.int(0, characters.length);
  characters.splice(at, random.pick([0, 0, 1, 1, 99]), random.chance(0.7) ? random.pick(STRAY) : "");
  return characters.join("");
}

/** A rule on `SUBJECT`. Most fail with an error that spells the value of what they work out. */
export function randomRule(random) {
  const type = random.pick([...words("bool bool bool int int string string string"), ...TYPES.slice(0, 11)]);
  const value = expression(random, type, random.int(1, 3), []);
  if (random.chance(0.08)) return garbled(value, random);
  if (type === "bool") return value;
  return `{'': true}[${ORDERED.includes(type) ? `string(${value})` : `'%s'.format([${value}])`}]`;
}
