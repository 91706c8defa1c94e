//! That no expression panics, hangs or fills the memory. What the server makes of expressions is
//! recorded in `tests/differential/rules`.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::functions::Function;
use super::sample::try_out;
use crate::release::Release;

const LEAVES: &str = r"0 -1 2 9223372036854775807 -9223372036854775808 18446744073709551615u 1e308
    -0.0 '' 'é€' '%s%.9f%' '1.2.3-é' '[::é' '1e99' '::1/é' '+99999:1' '\\' b'\xff' null true [] {} x
    self self.s self.i self.at self.set self.keyed self.labels self.?either oldSelf int
    optional.none() duration('2562047h') timestamp(0) quantity('9Ei') cidr('::/0') url('/%41?a')
    format.uri() semver('1.2.3-a')";
const OPERATORS: &str = "+ - * / % == != < && || in";
const MACROS: &str = "all exists_one map filter sortBy optMap";
const PIECES: &str =
    r#"( ) [ ] { } . , ? : - ! ' " ''' \ \u00 ` é r b 0x 1e 1. // has self x in ="#;

fn one_of(words: &'static str) -> impl Strategy<Value = String> + Clone {
    prop::sample::select(
        words
            .split_whitespace()
            .map(String::from)
            .collect::<Vec<_>>(),
    )
}

/// Operands are `dyn`, so that most calls get past the checker whatever they hold.
fn expression() -> impl Strategy<Value = String> {
    let names = Function::all().flat_map(Function::names).copied();
    let names: Vec<&str> = names.filter(|name| !name.contains(['_', '@'])).collect();
    one_of(LEAVES).prop_recursive(3, 12, 3, move |inner| {
        let any = inner.prop_map(|one| format!("dyn({one})"));
        let (name, some) = (prop::sample::select(names.clone()), prop::collection::vec(any.clone(), 0..3));
        prop_oneof![
            4 => (any.clone(), name.clone(), some.clone()).prop_map(|(a, f, rest)| format!("{a}.{f}({})", rest.join(","))),
            2 => (name, some.clone()).prop_map(|(f, rest)| format!("{f}({})", rest.join(","))),
            2 => (any.clone(), one_of(OPERATORS), any.clone()).prop_map(|(a, sign, b)| format!("{a} {sign} {b}")),
            1 => (any.clone(), one_of(MACROS), any.clone()).prop_map(|(a, f, b)| format!("{a}.{f}(x, {b})")),
            1 => (any.clone(), any).prop_map(|(a, b)| format!("{{{a}: {b}}}[?{a}][{b}]")),
            1 => some.prop_map(|items| format!("[{}]", items.join(","))),
        ]
    })
}

fn answers(strategy: impl Strategy<Value = String>) -> Vec<String> {
    let config = Config {
        cases: 4000,
        failure_persistence: None,
        ..Config::default()
    };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let answers = std::cell::RefCell::new(Vec::new());
    let releases = prop::sample::select(vec![Release::V1_34, Release::NEWEST]);
    let result = runner.run(&(strategy, releases), |(source, release)| {
        let answer = try_out(&source, release);
        answers.borrow_mut().push(answer);
        Ok(())
    });
    result.unwrap();
    answers.into_inner()
}

#[test]
fn no_expression_panics() {
    let answers = answers(expression().prop_map(|one| format!("dyn({one}) == 1")));
    for start in ["false", "Error", "Compilation"] {
        let count = answers
            .iter()
            .filter(|answer| answer.starts_with(start))
            .count();
        assert!(count > 200, "only {count} start with {start}");
    }
}

#[test]
fn no_text_panics() {
    let answers = answers(prop::collection::vec(one_of(PIECES), 0..9).prop_map(|all| all.concat()));
    assert!(answers.iter().any(|answer| answer.contains("Syntax error")));
}

#[test]
fn what_grows_without_bound_is_cut_short() {
    let chain =
        |start: &str, link: &str, count, end: &str| format!("{start}{}{end}", link.repeat(count));
    let nested = |count| {
        (0..count)
            .map(|n| format!("[].all(v{n}, "))
            .collect::<String>()
    };
    let long = format!("['{}']", "a".repeat(50_000));
    let doubled = (1..30).map(|n| format!("v{} == {{v{n}: v{n}}} && ", n - 1));
    for (source, answer) in [
        (chain("1", " + 1", 20_000, " > 0"), "Unknown"),
        (
            chain("self.?s", ".optMap(x, x)", 40, ".hasValue()"),
            "Unknown",
        ),
        (chain("[1]", ".map(x, {x: x})", 35, " == []"), "Unknown"),
        (
            chain(&long, ".map(x, dyn([x, x]))", 28, ".all(x, x == x)"),
            "Unknown",
        ),
        (
            chain("[[1]]", ".map(x, x + x)", 35, ".size() > 0"),
            "Unknown",
        ),
        (
            chain("['ab']", ".map(x, x.replace('', x))", 8, " == []"),
            "Unknown",
        ),
        (
            nested(30) + &doubled.collect::<String>() + "true" + &")".repeat(30),
            "Unknown",
        ),
        (chain("['ab']", ".map(x, x + x)", 35, " == []"), "CostLimit"),
        ("lists.range(9223372036854775807) == []".into(), "CostLimit"),
    ] {
        assert_eq!(try_out(&source, Release::V1_34), answer, "{source:.60}");
    }
}
