//! How a request's inputs are matched with each other, and refused when they do not belong
//! together.

use fieldlens::{InputError, InputName, Method, Outcome, Request, Schema, Subresource};

const CRD: &str = "apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
  - {name: v0, served: false, storage: false, schema: {openAPIV3Schema: {type: object}}}
";

/// Documents from words such as `apps/v1,Deployment,web` or `v1,ConfigMap,a,namespace`. Each takes
/// six lines.
fn objects(words: &str) -> String {
    let documents = words.split_whitespace().map(|word| {
        let parts: Vec<&str> = word.split(',').chain(["default"]).collect();
        format!(
            "apiVersion: {}\nkind: {}\nmetadata:\n  name: {}\n  namespace: {}\n",
            parts[0], parts[1], parts[2], parts[3]
        )
    });
    if words == "CRD" {
        CRD.into()
    } else {
        documents.collect::<Vec<_>>().join("---\n")
    }
}

fn request(schema: &str, live: &str, config: &str) -> Result<Request, InputError> {
    let mut request = Request::new(Method::Apply, config);
    request.schema = (!schema.is_empty())
        .then(|| Schema::load([schema.into()]))
        .transpose()?;
    request.live = (!live.is_empty()).then(|| live.into());
    request.options.manager = Some("one".into());
    Ok(request)
}

fn apply(schema: &str, live: &str, config: &str) -> Result<Outcome, InputError> {
    request(&objects(schema), &objects(live), &objects(config))?.run()
}

#[test]
fn of_several_objects_the_one_that_matches_is_used() {
    let cases = [
        (
            "by name, among configs",
            "v1,ConfigMap,a",
            "v1,ConfigMap,b v1,ConfigMap,a",
        ),
        (
            "by name, among live objects",
            "v1,ConfigMap,b v1,ConfigMap,a",
            "v1,ConfigMap,a",
        ),
        ("by kind", "v1,ConfigMap,a", "v1,Secret,a v1,ConfigMap,a"),
        (
            "by group",
            "v1,ConfigMap,a",
            "example.com/v1,ConfigMap,a v1,ConfigMap,a",
        ),
        (
            "by namespace",
            "v1,ConfigMap,a,other v1,ConfigMap,a",
            "v1,ConfigMap,a",
        ),
        (
            "among both",
            "v1,Secret,b v1,ConfigMap,a",
            "v1,ConfigMap,a v1,Secret,c",
        ),
    ];
    for (name, live, config) in cases {
        let object = apply("", live, config).unwrap().result.unwrap();
        let identity = [
            &object["apiVersion"],
            &object["kind"],
            &object["metadata"]["name"],
            &object["metadata"]["namespace"],
        ];
        assert_eq!(
            identity.map(|part| part.as_str().unwrap()),
            ["v1", "ConfigMap", "a", "default"],
            "{name}"
        );
    }
}

#[test]
fn inputs_that_do_not_belong_together_are_refused_at_their_line() {
    use InputName::{Config, Live, Schema};
    let (a, b, both) = (
        "v1,ConfigMap,a",
        "v1,ConfigMap,b",
        "v1,ConfigMap,a v1,ConfigMap,b",
    );
    let scale = "autoscaling/v1,Scale,a";
    #[rustfmt::skip]
    let cases = [
        ("two configs and nothing to choose by", ["", "", both], ("several-objects", Config, Some(7)), "2 objects"),
        ("two pairs", ["", both, both], ("several-objects", Config, Some(7)), "Several objects match"),
        ("no pair", ["", both, "v1,Secret,c"], ("different-objects", Config, Some(2)), "ConfigMap"),
        ("another name", ["", a, b], ("different-objects", Config, Some(4)), "same name"),
        ("another kind", ["", a, "v1,Secret,a"], ("different-objects", Config, Some(2)), "same object"),
        ("another group", ["", a, "example.com/v1,ConfigMap,a"], ("different-objects", Config, Some(1)), "groups"),
        ("another namespace", ["", a, "v1,ConfigMap,a,b"], ("different-objects", Config, Some(5)), "namespace"),
        ("a Scale at the main endpoint", ["", a, scale], ("different-objects", Config, Some(2)), "subresource"),
        ("a CRD as the live object", ["", "CRD", a], ("wrong-input", Live, Some(2)), "as the schema"),
        ("a CRD as the config", ["", a, "CRD"], ("wrong-input", Config, Some(2)), "as the schema"),
        ("an object as the schema", [a, "", a], ("wrong-input", Schema, Some(2)), "belongs in the live object"),
        ("no config", ["", a, ""], ("empty-input", Config, None), "no object"),
        ("a name that YAML reads as a number", ["", "", "v1,ConfigMap,1"], ("missing-identity", Config, Some(4)), "quotes"),
        ("a kind that the CRD lacks", ["CRD", "", "example.com/v1,Gadget,a"], ("kind-not-in-schema", Config, Some(2)), "Widget"),
        ("a version that the CRD lacks", ["CRD", "", "example.com/v2,Widget,a"], ("version-not-in-schema", Config, Some(1)), "example.com/v1"),
        ("a version that is not served", ["CRD", "", "example.com/v0,Widget,a"], ("version-not-in-schema", Config, Some(1)), "example.com/v1"),
        ("a group that Kubernetes removed", ["", "", "extensions/v1beta1,Ingress,a"], ("kind-not-in-schema", Config, Some(1)), "networking.k8s.io/v1"),
        ("a built-in kind in the wrong group", ["", "", "v1,Deployment,a"], ("kind-not-in-schema", Config, Some(1)), "apps/v1"),
        ("a built-in kind in the wrong case", ["", "", "v1,Configmap,a"], ("kind-not-in-schema", Config, Some(2)), "ConfigMap"),
        ("a live object with no kind", ["", "v1,,b", a], ("missing-identity", Live, Some(1)), "no `kind`"),
        ("a version that Kubernetes removed", ["", "", "batch/v1beta1,CronJob,a"], ("version-not-in-schema", Config, Some(1)), "batch/v1."),
    ];
    for (name, [schema, live, config], expected, words) in cases {
        let error = apply(schema, live, config).expect_err(name);
        assert_eq!(
            (error.code.as_str(), error.input, error.line),
            expected,
            "{name}: {error}"
        );
        assert!(error.message.contains(words), "{name}: {error}");
    }
}

#[test]
fn a_scale_belongs_to_its_parent() {
    let live = objects("apps/v1,Deployment,a") + "spec: {replicas: 1}";
    let mut request = request(
        "",
        &live,
        &(objects("autoscaling/v1,Scale,a") + "spec: {replicas: 1}"),
    )
    .unwrap();
    request.options.subresource = Some(Subresource::Scale);
    assert_eq!(
        request.run().unwrap().result.unwrap()["kind"].as_str(),
        Some("Deployment")
    );
}

#[test]
fn what_may_differ_from_the_server_is_warned_of() {
    let (map, widget) = (
        objects("v1,ConfigMap,a"),
        objects("example.com/v1,Widget,a"),
    );
    let holding = |bytes: usize| format!("{widget}spec: {{text: {}}}", "a".repeat(bytes));
    let owned =
        format!("{map}  managedFields: [{{manager: one, operation: Update, apiVersion: v1}}]");
    let cases = [
        (
            "no schema",
            ["", "", &widget],
            "kubectl get crd widgets.example.com",
            true,
        ),
        ("a CRD", [CRD, "", &widget], "kubectl get crd", false),
        (
            "a CRD beside a built-in kind",
            [CRD, "", &map],
            "the built-in type was used",
            true,
        ),
        (
            "a bare schema beside a built-in kind",
            ["{type: object, properties: {}}", "", &map],
            "the built-in type was used",
            true,
        ),
        (
            "no managedFields",
            ["", &map, &map],
            "--show-managed-fields",
            true,
        ),
        (
            "no live object",
            ["", "", &map],
            "--show-managed-fields",
            false,
        ),
        (
            "live object and config swapped",
            ["", &map, &owned],
            "each other's place",
            true,
        ),
        (
            "an object that etcd takes",
            ["", "", &holding(1_500_000)],
            "1.5 MiB",
            false,
        ),
        (
            "an object that etcd refuses",
            ["", "", &holding(1_600_000)],
            "1.5 MiB",
            true,
        ),
        (
            "a request that the server takes",
            ["", "", &holding(3_100_000)],
            "413",
            false,
        ),
        (
            "a request that the server refuses",
            ["", "", &holding(3_200_000)],
            "413",
            true,
        ),
    ];
    for (name, [schema, live, config], words, is_warned) in cases {
        let warnings = request(schema, live, config)
            .unwrap()
            .run()
            .unwrap()
            .warnings;
        assert_eq!(
            warnings.iter().any(|warning| warning.contains(words)),
            is_warned,
            "{name}: {warnings:?}"
        );
    }
}

#[test]
fn what_kubectl_and_helm_print_around_manifests_is_not_data() {
    let [hook, map] = ["v1,ConfigMap,hook", "v1,ConfigMap,a"].map(objects);
    let release = format!(
        "NAME: web\nSTATUS: pending-install\nHOOKS:\n---\n{hook}MANIFEST:\n---\n{map}\nNOTES:\n1. \
         Get it:\n  a: b: c\n"
    );
    let cases = [
        (
            format!("Warning: v1 Endpoints is deprecated in v1.33+; use: this\n{map}"),
            map.clone(),
        ),
        (
            format!("$ kubectl get cm a -o yaml\nWarning: old\n{map}"),
            map.clone(),
        ),
        (
            format!("level=WARN msg=\"old flag\"\nNAME: web\nMANIFEST:\n---\n{map}"),
            map.clone(),
        ),
        (
            format!("install.go:214: [debug] CHART PATH: /web\n\n---\n{map}"),
            map.clone(),
        ),
        (
            format!("Pulled: example.com/web:1\nDigest: sha256:00\n---\n{map}"),
            map.clone(),
        ),
        (release, format!("{hook}---\n{map}")),
        ("Warning: a key\n".into(), "{Warning: a key}".into()),
    ];
    for (paste, plain) in cases {
        let [read, expected] =
            [&paste, &plain].map(|text| fieldlens::read(&text.as_str().into()).unwrap().objects);
        assert_eq!(read, expected, "{paste}");
    }
}
