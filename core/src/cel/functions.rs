//! Every function and operator, with its overloads.

use super::Environment;

/// An overload is its operands' types, a colon and its result's. One that starts with a dot is
/// called on its first operand. `A` and `B` are any type, `N` is each type that can be summed, and
/// `O` is each that has an order.
macro_rules! functions {
    ($($function:ident $($name:literal)|+ $(since $minor:literal)? => $overloads:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub(super) enum Function {
            $($function,)*
        }

        /// With the minor release that brought each.
        const FUNCTIONS: &[(Function, &[&str], u32, &str)] =
            &[$((Function::$function, &[$($name),+], 0 $(+ $minor)?, $overloads),)*];
    };
}

const COMPARISON: &str = "O, O: bool; int, double: bool; int, uint: bool; uint, double: bool; \
                          uint, int: bool; double, int: bool; double, uint: bool";
const RANKING: &str = ".quantity, quantity: bool; .semver, semver: bool";
const SEARCH: &str = ".list(A), A: int; .string, string: int; .string, string, int: int";
const SETS: &str = "list(A), list(A): bool";

functions! {
    // Operators
    Conditional "_?_:_" => "bool, A, A: A",
    And "_&&_" => "bool, bool: bool",
    Or "_||_" => "bool, bool: bool",
    Not "!_" => "bool: bool",
    Equal "_==_" => "A, A: bool",
    NotEqual "_!=_" => "A, A: bool",
    Less "_<_" => COMPARISON,
    LessOrEqual "_<=_" => COMPARISON,
    Greater "_>_" => COMPARISON,
    GreaterOrEqual "_>=_" => COMPARISON,
    Add "_+_" => "bytes, bytes: bytes; N, N: N; duration, timestamp: timestamp; \
        timestamp, duration: timestamp; list(A), list(A): list(A); string, string: string",
    Subtract "_-_" => "N, N: N; timestamp, duration: timestamp; timestamp, timestamp: duration",
    Multiply "_*_" => "double, double: double; int, int: int; uint, uint: uint",
    Divide "_/_" => "double, double: double; int, int: int; uint, uint: uint",
    Modulo "_%_" => "int, int: int; uint, uint: uint",
    Negate "-_" => "double: double; int: int",
    Index "_[_]" => "list(A), int: A; map(A, B), A: B; optional(list(A)), int: optional(A); \
        optional(map(A, B)), A: optional(B)",
    OptionalIndex "_[?_]" => "list(A), int: optional(A); optional(list(A)), int: optional(A); \
        map(A, B), A: optional(B); optional(map(A, B)), A: optional(B)",
    In "@in" => "A, list(A): bool; A, map(A, B): bool",
    Size "size" => "bytes: int; .bytes: int; list(A): int; .list(A): int; map(A, B): int; \
        .map(A, B): int; string: int; .string: int",

    // What macros expand to
    NotStrictlyFalse "@not_strictly_false" => "bool: bool",
    Append "@append" => "list(A), list(A): list(A)",
    Insert "cel.@mapInsert" => "map(A, B), A, B: map(A, B); map(A, B), map(A, B): map(A, B)",
    SortByKeys "@sortByAssociatedKeys" => ".list(A), list(O): list(A)",

    // Conversions
    Bool "bool" => "bool: bool; string: bool",
    Bytes "bytes" => "bytes: bytes; string: bytes",
    Double "double" => "double: double; int: double; string: double; uint: double",
    Duration "duration" => "duration: duration; int: duration; string: duration",
    Dyn "dyn" => "A: dyn",
    Int "int" => "N: int; string: int; timestamp: int",
    String "string" => "O: string; ip: string; cidr: string",
    Timestamp "timestamp" => "timestamp: timestamp; int: timestamp; string: timestamp",
    Type "type" => "A: type(A)",
    Uint "uint" => "uint: uint; double: uint; int: uint; string: uint",

    // Strings
    CharAt "charAt" => ".string, int: string",
    Contains "contains" => ".string, string: bool",
    EndsWith "endsWith" => ".string, string: bool",
    Find "find" => ".string, string: string",
    FindAll "findAll" => ".string, string: list(string); .string, string, int: list(string)",
    Format "format" => ".string, list(dyn): string",
    IndexOf "indexOf" => SEARCH,
    Join "join" => ".list(string): string; .list(string), string: string",
    LastIndexOf "lastIndexOf" => SEARCH,
    LowerAscii "lowerAscii" => ".string: string",
    Matches "matches" => "string, string: bool; .string, string: bool",
    Quote "strings.quote" => "string: string",
    Replace "replace" => ".string, string, string: string; .string, string, string, int: string",
    Split "split" => ".string, string: list(string); .string, string, int: list(string)",
    StartsWith "startsWith" => ".string, string: bool",
    Substring "substring" => ".string, int: string; .string, int, int: string",
    Trim "trim" => ".string: string",
    UpperAscii "upperAscii" => ".string: string",

    // Lists and sets
    Distinct "distinct" since 34 => ".list(A): list(A)",
    Flatten "flatten" since 34 => ".list(list(A)): list(A); .list(dyn), int: list(dyn)",
    Includes "includes" since 37 => ".dyn, dyn: bool",
    IsSorted "isSorted" => ".list(O): bool",
    Max "max" => ".list(O): O",
    Min "min" => ".list(O): O",
    Range "lists.range" since 34 => "int: list(int)",
    Reverse "reverse" since 34 => ".list(A): list(A)",
    SetsContain "sets.contains" => SETS,
    SetsEquivalent "sets.equivalent" => SETS,
    SetsIntersect "sets.intersects" => SETS,
    Slice "slice" since 34 => ".list(A), int, int: list(A)",
    Sort "sort" since 34 => ".list(O): list(O)",
    Sum "sum" => ".list(N): N",

    // Optionals
    First "first" => ".list(A): optional(A)",
    HasValue "hasValue" => ".optional(A): bool",
    Last "last" => ".list(A): optional(A)",
    OptionalNone "optional.none" => ": optional(A)",
    OptionalOf "optional.of" => "A: optional(A)",
    OptionalOfNonZero "optional.ofNonZeroValue" => "A: optional(A)",
    OrOptional "or" => ".optional(A), optional(A): optional(A)",
    OrValue "orValue" => ".optional(A), A: A",
    Unwrap "optional.unwrap" => "list(optional(A)): list(A)",
    UnwrapItems "unwrapOpt" => ".list(optional(A)): list(A)",
    Value "value" => ".optional(A): A",

    // Times
    DatePart "getFullYear" | "getMonth" | "getDate" | "getDayOfMonth" | "getDayOfWeek"
        | "getDayOfYear" => ".timestamp: int; .timestamp, string: int",
    ClockPart "getHours" | "getMinutes" | "getSeconds" | "getMilliseconds"
        => ".timestamp: int; .timestamp, string: int; .duration: int",

    // URLs
    Url "url" => "string: url",
    IsUrl "isURL" => "string: bool",
    UrlPart "getScheme" | "getHost" | "getHostname" | "getPort" | "getEscapedPath"
        => ".url: string",
    Query "getQuery" => ".url: map(string, list(string))",

    // Addresses
    Ip "ip" => "string: ip; .cidr: ip",
    IsIp "isIP" => "string: bool",
    IsCanonical "ip.isCanonical" => "string: bool",
    Family "family" => ".ip: int",
    IpClass "isUnspecified" | "isLoopback" | "isLinkLocalMulticast" | "isLinkLocalUnicast"
        | "isGlobalUnicast" => ".ip: bool",
    Cidr "cidr" => "string: cidr",
    IsCidr "isCIDR" => "string: bool",
    ContainsIp "containsIP" => ".cidr, string: bool; .cidr, ip: bool",
    ContainsCidr "containsCIDR" => ".cidr, string: bool; .cidr, cidr: bool",
    Masked "masked" => ".cidr: cidr",
    PrefixLength "prefixLength" => ".cidr: int",

    // Quantities and versions
    Quantity "quantity" => "string: quantity",
    IsQuantity "isQuantity" => "string: bool",
    Sign "sign" => "quantity: int",
    AsFloat "asApproximateFloat" => ".quantity: double",
    AsInteger "asInteger" => ".quantity: int",
    IsInteger "isInteger" => ".quantity: bool",
    Plus "add" => ".quantity, quantity: quantity; .quantity, int: quantity",
    Minus "sub" => ".quantity, quantity: quantity; .quantity, int: quantity",
    Semver "semver" => "string: semver; string, bool: semver",
    IsSemver "isSemver" => "string: bool; string, bool: bool",
    VersionPart "major" | "minor" | "patch" => ".semver: int",
    IsGreaterThan "isGreaterThan" => RANKING,
    IsLessThan "isLessThan" => RANKING,
    CompareTo "compareTo" => ".quantity, quantity: int; .semver, semver: int",

    // Named formats
    FormatNamed "format.named" => "string: optional(format)",
    KnownFormat "format.dns1123Label" | "format.dns1123Subdomain" | "format.dns1035Label"
        | "format.dns1123LabelPrefix" | "format.dns1123SubdomainPrefix"
        | "format.dns1035LabelPrefix" | "format.qualifiedName" | "format.labelValue" | "format.uri"
        | "format.uuid" | "format.byte" | "format.date" | "format.datetime" => ": format",
    Validate "validate" => ".format, string: optional(list(string))",

    // The server declares these for admission policies. A rule has no authorizer to call them on.
    Authorization "path" | "group" | "serviceAccount" | "resource" | "subresource" | "namespace"
        | "name" | "check" | "allowed" | "reason" | "error" | "errored" | "fieldSelector"
        | "labelSelector" => "",
}

impl Function {
    pub fn named(name: &str, environment: Environment) -> Option<Function> {
        let mut known = FUNCTIONS.iter();
        let (function, _, minor, _) = known.find(|(_, names, ..)| names.contains(&name))?;
        environment.has_library_of(*minor).then_some(*function)
    }

    #[cfg(test)]
    pub fn all() -> impl Iterator<Item = Function> {
        FUNCTIONS.iter().map(|(function, ..)| *function)
    }

    pub fn names(self) -> &'static [&'static str] {
        FUNCTIONS[self as usize].1
    }

    /// Each overload's text, with `N` and `O` spelled out.
    pub fn overloads(self, environment: Environment) -> Vec<String> {
        const ORDERED: &str = "int uint double duration bool timestamp string bytes";
        let mut all = Vec::new();
        for overload in FUNCTIONS[self as usize].3.split_terminator("; ") {
            let count = match overload {
                "int: duration" if environment.release.since(37) => 0,
                _ if overload.contains('O') => 8,
                _ if overload.contains('N') => 4,
                _ => 1,
            };
            for name in ORDERED.split(' ').take(count) {
                all.push(overload.replace(['O', 'N'], name));
            }
        }
        all
    }

    /// Whether the server works out a call on a constant once, when it compiles.
    pub fn is_conversion(self) -> bool {
        (Function::Bool as u8..=Function::Uint as u8).contains(&(self as u8))
    }
}
