# What the server does to a custom resource around the merge. docs/testing.md describes this format.
types:
- &string {type: string}
- &integer {type: integer}
- &ab {a: *string, b: *string}
- &short {type: string, maxLength: 2}
- &open {type: object, x-kubernetes-preserve-unknown-fields: true}
scenarios:
- name: unknown fields are pruned with a warning, in silence, or refused
  spec: *ab
  steps:
  - {by: one, create: {spec: {a: x, other: x}, extra: x, metadata: {odd: x}}}
  - {by: one, merge: {spec: {other: x}}, fieldValidation: Ignore}
  - {by: one, update: {spec: {other: x}}, fieldValidation: Strict, refused: 400}
  - {by: one, merge: {spec: {other: x}}, fieldValidation: Strict, refused: 422}
- name: nobody owns the defaults of an apply
  spec: &defaults
    a: {type: string, default: d}
    inner: {type: object, default: {}, properties: {b: {type: string, default: d}}}
    list: {type: array, items: {type: object, properties: {c: {type: integer, default: 1}}}}
  steps:
  - {by: one, apply: {spec: {list: [{}]}}}
  - {by: two, apply: {spec: {a: z}}}
- name: a creator owns the defaults
  spec: *defaults
  steps:
  - {by: one, create: {spec: {}}}
  - {by: two, apply: {spec: {a: z}}, refused: 409}
- name: a new default shows on objects that are already stored
  spec: *ab
  steps:
  - {by: one, apply: {spec: {a: x}}}
  - {revise: {spec: {a: *string, b: {type: string, default: d}}}}
  - {by: one, apply: {spec: {a: z}}}
- name: a created null is dropped, defaulted or kept
  spec: &nulls {plain: *string, defaulted: {type: string, default: d}, nullable: {type: string, nullable: true, default: d}}
  steps:
  - {by: one, create: {spec: {plain: null, defaulted: null, nullable: null}}}
- name: an applied null is refused unless it is defaulted or nullable
  spec: *nulls
  steps:
  - {by: one, apply: {spec: {plain: null}}, refused: 422}
  - {by: one, apply: {spec: {defaulted: null, nullable: null}}}
- name: an embedded resource has metadata and needs a type
  spec: {inner: {<<: *open, x-kubernetes-embedded-resource: true}}
  steps:
  - {by: one, create: {spec: {inner: {metadata: {name: p}}}}, refused: 422}
  - {by: one, create: {spec: {inner: {apiVersion: v1, kind: A, metadata: {name: p, odd: x, finalizers: [a/p]}, b: x}}}}
  - {by: two, apply: {spec: {inner: {metadata: {finalizers: [a/q], labels: {a: x}}}}}}
- name: preserved fields merge as maps, with atomic lists, and declared ones prune again
  spec: {open: {<<: *open, properties: {closed: {type: object, properties: *ab}}}}
  steps:
  - {by: one, create: {spec: {open: {map: {a: 1}, list: [1], closed: {a: x, other: x}}}}}
  - {by: two, apply: {spec: {open: {map: {b: {c: 1}}}}}}
  - {by: two, apply: {spec: {open: {list: [1, 2]}}}, refused: 409}
- name: int-or-string takes either and nothing else
  spec: {port: {x-kubernetes-int-or-string: true}}
  steps:
  - {by: one, apply: {spec: {port: 80}}}
  - {by: two, apply: {spec: {port: "80"}}, refused: 409}
  - {by: one, apply: {spec: {port: http}}}
  - {by: one, apply: {spec: {port: true}}, refused: 422}
  - {by: one, apply: {spec: {port: 1.5}}, refused: 422}
- name: each check on a scalar
  spec:
    text: {type: string, minLength: 2, maxLength: 3, pattern: "^[a-zé]*$"}
    choice: {type: string, enum: [p, q]}
    count: {type: integer, minimum: 2, maximum: 10, exclusiveMaximum: true, multipleOf: 2}
    time: {type: string, format: date-time}
  steps:
  - {by: one, create: {spec: {text: a}}, refused: 422}
  - {by: one, create: {spec: {text: abcd}}, refused: 422}
  - {by: one, create: {spec: {text: AB}}, refused: 422}
  - {by: one, create: {spec: {text: 1}}, refused: 422}
  - {by: one, create: {spec: {choice: r}}, refused: 422}
  - {by: one, create: {spec: {count: 0}}, refused: 422}
  - {by: one, create: {spec: {count: 10}}, refused: 422}
  - {by: one, create: {spec: {count: 3}}, refused: 422}
  - {by: one, create: {spec: {time: today}}, refused: 422}
  - {by: one, create: {spec: {text: ééé, choice: p, count: 8, time: "2020-02-29T00:00:00Z"}}}
- name: each check on a list or an object
  spec:
    list: {type: array, items: *string, minItems: 1, maxItems: 2, x-kubernetes-list-type: set}
    map: {type: object, additionalProperties: *string, minProperties: 1, maxProperties: 1}
    needy: {type: object, properties: *ab, required: [a]}
    union: {type: object, properties: *ab, oneOf: [{required: [a]}, {required: [b]}]}
    both: {type: string, allOf: [{minLength: 2}], not: {enum: [pq]}}
  steps:
  - {by: one, create: {spec: {list: []}}, refused: 422}
  - {by: one, create: {spec: {list: [p, q, r]}}, refused: 422}
  - {by: one, create: {spec: {list: [p, p]}}, refused: 422}
  - {by: one, create: {spec: {map: {}}}, refused: 422}
  - {by: one, create: {spec: {map: {a: x, b: x}}}, refused: 422}
  - {by: one, create: {spec: {needy: {}}}, refused: 422}
  - {by: one, create: {spec: {both: p}}, refused: 422}
  - {by: one, create: {spec: {both: pq}}, refused: 422}
  - {by: one, create: {spec: {union: {a: x}}}}
  - {by: two, apply: {spec: {union: {b: x}}}, force: true, refused: 422}
- name: metadata is validated too
  spec: *ab
  steps:
  - {by: one, apply: {metadata: {labels: {a: "not valid"}}}, refused: 422}
  - {by: one, apply: {metadata: {ownerReferences: [{uid: p}]}}, refused: 422}
- name: a value that a new rule forbids may stay as long as it is unchanged
  spec: {a: *string, b: *string, list: {type: array, items: *string}}
  steps:
  - {by: one, apply: {spec: {a: long, list: [long]}}}
  - {revise: {spec: {a: *short, b: *string, list: {type: array, items: *short}}}}
  - {by: two, apply: {spec: {b: x}}}
  - {by: one, apply: {spec: {a: longer, list: [long]}}, refused: 422}
  - {by: one, apply: {spec: {a: long, list: [long, ok]}}, refused: 422}
- name: without the subresource, status counts as a generation and metadata does not
  root: *open
  steps:
  - {by: one, apply: {spec: {a: x}}}
  - {by: two, merge: {metadata: {labels: {a: x}}}}
  - {by: two, merge: {status: {a: x}}}
  - {by: two, subresource: status, merge: {status: {a: z}}, refused: 404}
- name: with the subresource, each endpoint writes and owns only its part
  spec: *ab
  status: *ab
  steps:
  - {by: one, subresource: status, apply: {status: {a: x}}, refused: 404}
  - {by: one, apply: {spec: {a: x}, status: {a: x}}}
  - {by: one, subresource: status, apply: {metadata: {labels: {a: x}}, spec: {a: z}, status: {a: z}}}
  - {by: two, subresource: status, apply: {status: {a: x}}, refused: 409}
  - {by: two, update: {spec: {b: x}, status: {b: x}}}
- name: the scale subresource takes replicas from an applier
  spec: {replicas: *integer}
  status: {replicas: *integer}
  scale: true
  steps:
  - {by: one, apply: {spec: {replicas: 1}}}
  - {by: two, subresource: scale, merge: {spec: {replicas: 2}}}
  - {by: one, apply: {spec: {replicas: 1}}, refused: 409}
- name: each version has its own schema, and what the stored one lacks is lost
  spec: *ab
  versions: [{name: v1}, {name: v2, spec: {a: *short, c: *string}}]
  steps:
  - {by: one, version: v2, create: {spec: {a: long}}, refused: 422}
  - {by: one, version: v2, create: {spec: {a: x, c: x}}}
  - {by: two, apply: {spec: {b: x}}, refused: 500}
  - {by: two, apply: {spec: {a: z}}, force: true}
  - {by: two, version: v2, apply: {spec: {b: x}}, refused: 500}
- name: a stale resourceVersion is refused, forced or not, and an update needs one
  spec: *ab
  steps:
  - {by: one, apply: {spec: {a: x}}}
  - {by: one, apply: {metadata: {resourceVersion: "1"}, spec: {a: z}}, force: true, refused: 409}
  - {by: one, update: {metadata: {resourceVersion: "1"}}, refused: 409}
  - {by: one, merge: {metadata: {resourceVersion: "1"}}, refused: 409}
  - {by: one, update: {metadata: {resourceVersion: null}}, refused: 422}
- name: a uid must be that of the live object
  spec: *ab
  steps:
  - {by: one, apply: {metadata: {uid: other}}, refused: 409}
  - {by: one, apply: {spec: {a: x}}}
  - {by: one, apply: {metadata: {uid: other}}, refused: 422}
  - {by: one, merge: {metadata: {uid: other}}, refused: 422}
- name: only a missing object can be created, and only an existing one updated
  spec: *ab
  steps:
  - {by: one, update: {spec: {a: x}}, refused: 404}
  - {by: one, create: {spec: {a: x}}}
  - {by: one, create: {spec: {a: x}}, refused: 409}
  - {by: one, strategic: {spec: {a: z}}, refused: 415}
- name: a pattern is in Go's dialect
  spec:
    angles: {<<: &texts {type: array}, items: {type: string, pattern: '^\<a\>\\<$'}}
    hyphens: {<<: *texts, items: {type: string, pattern: '^[\w-.]+\d-\d$'}}
    ranges: {<<: *texts, items: {type: string, pattern: '^[--/a-c-x\x41-\x{43}-]$'}}
    brackets: {<<: *texts, items: {type: string, pattern: '^[][&&~~[:digit:]][^]]$'}}
    braces: {<<: *texts, items: {type: string, pattern: '^\${a{2}b{,2}c{1, 2}d{02}}\b{end}$'}}
    folded: {<<: *texts, items: {type: string, pattern: '(?i)^a$'}}
    accented: {<<: *texts, items: {type: string, pattern: '^é$'}}
  steps:
  - by: one
    apply:
      spec:
        angles: ['<a>\<', a]
        hyphens: [a-b.c1-2, "a,b1-2"]
        ranges: [., "-", b, x, B, d, D]
        brackets: ["]a", "[a", "&a", "~a", 1a, "1]", aa]
        braces: ["${aab{,2}c{1, 2}d{02}}{end}", "${aabcdd}"]
        folded: [A, b]
        accented: [é, É]
    refused: 422
- name: numbers are converted before they are checked
  spec:
    choices: {type: array, items: {type: number, enum: [1, 2.5]}}
    whole: {type: array, items: *integer}
    tenths: {type: array, items: {type: number, multipleOf: 0.1}}
    widest: {type: integer, maximum: 1.0e+20}
  steps:
  - by: one
    apply:
      spec:
        choices: [1.5, 2, 2.5]
        whole: [1.0000000001, -1.0000000001, 0.9999999999]
        tenths: [0.3, -0.3, 0.7, -0.7, 1.1, -1.1, -0.5, 0.35]
        widest: 5
    refused: 422
- name: a prefix for a name may end in a hyphen and not in a dot
  spec: *ab
  steps:
  - {by: one, create: {metadata: {generateName: a.}}, refused: 422}
  - {by: one, create: {metadata: {generateName: "-"}}, refused: 422}
  - {by: one, create: {metadata: {generateName: a_-}}}
  - {by: one, merge: {metadata: {generateName: .}}}
- name: a selfLink is never stored, and applying one is a change
  spec: *ab
  steps:
  - {by: one, apply: &linked {metadata: {selfLink: /x}, spec: {a: x}}}
  - {by: one, apply: *linked}
  - {by: two, merge: *linked}
