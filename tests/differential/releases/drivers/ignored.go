package main

// RespectIgnoreDifferences, on the libraries that Argo CD's controller uses for it.

import (
	"bytes"
	"encoding/json"
	"path"
	"reflect"
	"slices"
	"sync"

	"github.com/argoproj/argo-cd/gitops-engine/pkg/utils/kube"
	types "github.com/argoproj/argo-cd/gitops-engine/pkg/utils/kube/scheme"
	jsonpatch "github.com/evanphx/json-patch"
	"github.com/itchyny/gojq"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/typed"
)

type fields = map[string]any

type ignoreRule struct {
	Group     string   `json:"group"`
	Kind      string   `json:"kind"`
	Name      string   `json:"name"`
	Namespace string   `json:"namespace"`
	Pointers  []string `json:"jsonPointers"`
	Queries   []string `json:"jqPathExpressions"`
	Managers  []string `json:"managedFieldsManagers"`
}

func (rule ignoreRule) selects(target *object) bool {
	key := kube.GetResourceKey(target)
	isType := must(path.Match(rule.Group, key.Group)) && must(path.Match(rule.Kind, key.Kind))
	return isType && (rule.Name == "" || rule.Name == key.Name) &&
		(rule.Namespace == "" || rule.Namespace == key.Namespace)
}

type ignorer struct {
	rules  []ignoreRule
	parser func() *managedfields.GvkParser
}

func newIgnorer(rules []ignoreRule, kubectl kube.Kubectl, config *rest.Config) ignorer {
	return ignorer{rules, sync.OnceValue(func() *managedfields.GvkParser {
		_, parser, err := kubectl.LoadOpenAPISchema(config)
		check(err)
		return parser
	})}
}

// withoutManagers takes from both objects the fields that differ and that one of the managers owns.
func (i ignorer) withoutManagers(target, live *object, managers []string) (fields, fields) {
	kind := types.ResolveParseableType(target.GroupVersionKind(), i.parser())
	if kind == nil {
		kind = &typed.DeducedParseableType
	}
	wanted, wantedErr := kind.FromUnstructured(target.Object)
	actual, actualErr := kind.FromUnstructured(live.Object)
	if wantedErr != nil || actualErr != nil {
		return target.Object, live.Object
	}
	modified := must(actual.Compare(wanted)).Modified
	for _, entry := range live.GetManagedFields() {
		owned := &fieldpath.Set{}
		check(owned.FromJSON(bytes.NewReader(entry.FieldsV1.Raw)))
		if ignored := owned.Intersection(modified); slices.Contains(managers, entry.Manager) && !ignored.Empty() {
			wanted, actual = wanted.RemoveItems(ignored), actual.RemoveItems(ignored)
		}
	}
	return wanted.AsValue().Unstructured().(fields), actual.AsValue().Unstructured().(fields)
}

func decode(text []byte) (decoded fields) {
	check(json.Unmarshal(text, &decoded))
	return decoded
}

func encode(value any) []byte { return must(json.Marshal(value)) }

// withoutPaths passes over a pointer or a query that fails.
func withoutPaths(content fields, rules []ignoreRule) fields {
	text := encode(content)
	for _, rule := range rules {
		for _, pointer := range rule.Pointers {
			removal := must(jsonpatch.DecodePatch(encode([]fields{{"op": "remove", "path": pointer}})))
			if rest, err := removal.Apply(text); err == nil {
				text = rest
			}
		}
		for _, query := range rule.Queries {
			result, _ := must(gojq.Parse("del(" + query + ")")).Run(decode(text)).Next()
			if rest, ok := result.(fields); ok {
				text = encode(rest)
			}
		}
	}
	return decode(text)
}

// respect gives the target the live values of the ignored fields.
func (i ignorer) respect(target, live *object) (*object, error) {
	rules := slices.DeleteFunc(slices.Clone(i.rules), func(rule ignoreRule) bool { return !rule.selects(target) })
	var managers []string
	for _, rule := range rules {
		managers = append(managers, rule.Managers...)
	}
	bareTarget, bareLive := target.Object, live.Object
	if len(managers) > 0 {
		bareTarget, bareLive = i.withoutManagers(target, live, managers)
	}
	bareTarget, bareLive = withoutPaths(bareTarget, rules), withoutPaths(bareLive, rules)
	from, to := decode(encode(bareLive)), decode(encode(live))
	delete(from, "status")
	delete(to, "status")

	var merged []byte
	if goType, err := scheme.Scheme.New(target.GroupVersionKind()); err != nil {
		patch := must(jsonpatch.CreateMergePatch(encode(from), encode(to)))
		merged = must(jsonpatch.MergePatch(encode(bareTarget), patch))
	} else {
		strategies := must(strategicpatch.NewPatchMetaFromStruct(goType))
		patch, err := strategicpatch.CreateThreeWayMergePatch(encode(to), encode(to), encode(from), strategies, true)
		if err != nil {
			return nil, err
		}
		if merged, err = strategicpatch.StrategicMergePatch(encode(bareTarget), patch, goType); err != nil {
			return nil, err
		}
	}
	result := decode(merged)
	undoSpill(result, decode(encode(target)), bareTarget, bareLive)
	respected := &object{}
	return respected, respected.UnmarshalJSON(encode(result))
}

// undoSpill takes back what the patch did to fields that are not ignored.
func undoSpill(result, target, bareTarget, bareLive fields) {
	for key := range bareLive {
		if _, isWanted := target[key]; !isWanted {
			delete(result, key)
		}
	}
	for key, wanted := range target {
		bare, isKept := bareTarget[key]
		inResult, first := result[key].(fields)
		inTarget, second := wanted.(fields)
		inBare, third := bare.(fields)
		if first && second && third {
			inLive, _ := bareLive[key].(fields)
			undoSpill(inResult, inTarget, inBare, inLive)
		} else if isKept && reflect.DeepEqual(bare, wanted) {
			result[key] = wanted
		}
	}
}
