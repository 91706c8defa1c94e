# The server runs without its webhook and policy plugins, so none of these is ever called.
parts:
  - &hook {name: a.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: absent}}}
  - &rule {apiGroups: [absent.example.com], apiVersions: [v1], operations: [CREATE], resources: [things]}

cases:
  - type: admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration
    object: {webhooks: [*hook]}
    create:
      - metadata: {name: a.static.k8s.io}
      - webhooks: [{<<: *hook, name: a.b, admissionReviewVersions: [v2, v2, V3]}]
      - webhooks: [{<<: *hook, rules: [{<<: *rule, resources: ["a/*", a/b, "*/c", d/c, "*/*", "*", e, ""]}]}]
      - webhooks: [{<<: *hook, rules: [{<<: *rule, resources: [e, "*"]}]}]
      - webhooks: [{<<: *hook, rules: [{<<: *rule, apiGroups: [authentication.k8s.io], resources: [tokenreviews]}]}]
      - webhooks: [{<<: *hook, clientConfig: {service: {name: a, namespace: "", port: 0, path: a//B/}}}]
      - webhooks: [{<<: *hook, clientConfig: {url: "http://u:p@127.0.0.1:1/a?b#c"}}]
      - webhooks: [{<<: *hook, clientConfig: {url: "https://127.0.0.1:x"}}]
      - webhooks: [{<<: *hook, matchConditions: [{name: a, expression: " "}, {name: a, expression: " true && "}]}]
      - webhooks: [{<<: *hook, matchConditions: [{name: a, expression: "params.a == 1"}]}]
      - webhooks: [{<<: *hook, matchConditions: [{name: a, expression: "!('system:nodes' in request.userInfo.groups)"}]}]
      - webhooks: [{<<: *hook, matchConditions: [{name: a, expression: "!authorizer.group('a').resource('b').check('c').allowed()"}]}]
  - type: admissionregistration.k8s.io/v1 ValidatingAdmissionPolicy
    object: {spec: {matchConstraints: {resourceRules: [*rule]}, validations: [{expression: "true"}]}}
    create:
      - spec: {paramKind: {apiVersion: a/b/c, kind: a_b}}
      - spec: {paramKind: {apiVersion: A/, kind: ""}}
      - spec: {validations: null, matchConstraints: {resourceRules: null}}
      - spec: {validations: [{expression: " ", message: "a\nb", messageExpression: " ", reason: Gone}]}
      - spec: {variables: [{name: in, expression: "1"}, {name: " ", expression: ""}]}
      - spec: {auditAnnotations: [{key: a/b, valueExpression: {$repeat: [5121, a]}}, {key: a/b, valueExpression: "null"}]}
      - spec: {validations: [{expression: "object.spec.replicas <"}]}
      - spec: {validations: [{expression: "self.spec.replicas < 5"}]}
      - spec: {validations: [{expression: "object.spec.paused"}]}
      - spec: {validations: [{expression: "object.spec.replicas"}, {expression: "1", messageExpression: "object.a"}]}
      - spec: {validations: [{expression: "object.a.nope()"}]}
      - spec: {validations: [{expression: "request.nope == 1"}]}
      - spec: {validations: [{expression: "variables.a > 1"}]}
      - spec: {validations: [{expression: "variables.b"}, {expression: "variables.a"}], variables: [{name: a, expression: "1"}]}
      - spec: {auditAnnotations: [{key: a, valueExpression: "object.a"}]}
      - spec:
          paramKind: {apiVersion: v1, kind: ConfigMap}
          variables: [{name: a, expression: "object.spec.containers.map(c, c.image)"}, {name: b, expression: "has(params.a)"}]
          validations:
            - expression: "variables.a.all(i, i.startsWith(params.data.p)) && request.operation == 'CREATE'"
              messageExpression: "'in ' + namespaceObject.metadata.name + string(oldObject.a)"
            - expression: variables.b
    status:
      - typeChecking: {expressionWarnings: [{fieldRef: " ", warning: ""}, {fieldRef: "spec.validations[0].expression", warning: a}]}
  - type: admissionregistration.k8s.io/v1 ValidatingAdmissionPolicyBinding
    object: {spec: {policyName: a, validationActions: [Deny]}}
    create:
      - spec: {validationActions: [Deny, Warn, Deny]}
      - spec: {validationActions: null, paramRef: {}}
      - spec: {paramRef: {name: a, selector: {}, parameterNotFoundAction: Skip}}
  - type: admissionregistration.k8s.io/v1 MutatingAdmissionPolicy
    object:
      spec:
        matchConstraints: {resourceRules: [*rule]}
        reinvocationPolicy: Never
        mutations: [{patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{spec: Object.spec{a: 1}}"}}]
    create:
      - spec: {matchConstraints: {resourceRules: [{<<: *rule, operations: [DELETE]}]}}
      - spec: {mutations: [{patchType: JSONPatch, applyConfiguration: {expression: "Object{}"}}]}
      - spec: {mutations: [{patchType: JSONPatch, jsonPatch: {expression: " [JSONPatch{op: }] "}}]}
      - spec: {mutations: [{patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'add', path: jsonpatch.escapeKey('a')}]"}}]}
    update: [{spec: {reinvocationPolicy: IfNeeded}}]
