// The benchmark's second peer: structured-merge-diff v7, with the least handling of managedFields around it.
package main

import (
	"bytes"
	"encoding/json"
	"os"

	"sigs.k8s.io/structured-merge-diff/v7/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v7/merge"
	"sigs.k8s.io/structured-merge-diff/v7/typed"

	"peer/serve"
)

type object = map[string]any

type oneVersion struct{}

func (oneVersion) Convert(value *typed.TypedValue, _ fieldpath.APIVersion) (*typed.TypedValue, error) {
	return value, nil
}

func (oneVersion) IsMissingVersionError(error) bool { return false }

// identity holds the fields that the server lets nobody own.
var identity = fieldpath.NewSet(
	fieldpath.MakePathOrDie("apiVersion"),
	fieldpath.MakePathOrDie("kind"),
	fieldpath.MakePathOrDie("metadata"),
	fieldpath.MakePathOrDie("metadata", "name"),
	fieldpath.MakePathOrDie("metadata", "namespace"),
)

func must[T any](value T, err error) T {
	serve.Check(err)
	return value
}

func parse(text []byte) (parsed object) {
	serve.Check(json.Unmarshal(text, &parsed))
	return parsed
}

func apply(kind typed.ParseableType, liveText, configText []byte, manager string) ([]byte, error) {
	live := parse(liveText)
	metadata := live["metadata"].(object)
	entries := metadata["managedFields"].([]any)
	delete(metadata, "managedFields")
	version := fieldpath.APIVersion(live["apiVersion"].(string))
	owners := fieldpath.ManagedFields{}
	for _, item := range entries {
		entry, set := item.(object), fieldpath.NewSet()
		serve.Check(set.FromJSON(bytes.NewReader(must(json.Marshal(entry["fieldsV1"])))))
		owners[entry["manager"].(string)] = fieldpath.NewVersionedSet(set, version, true)
	}

	updater := (&merge.UpdaterBuilder{Converter: oneVersion{}, ReturnInputOnNoop: true}).BuildUpdater()
	before, config := must(kind.FromUnstructured(live, typed.AllowDuplicates)), must(kind.FromUnstructured(parse(configText)))
	merged, owners, err := updater.Apply(before, config, version, owners, manager, false)
	if err != nil {
		return nil, err
	}

	for _, item := range entries {
		entry := item.(object)
		set := owners[entry["manager"].(string)].Set().Difference(identity)
		entry["fieldsV1"] = json.RawMessage(must(set.ToJSON()))
	}
	result := merged.AsValue().Unstructured().(object)
	result["metadata"].(object)["managedFields"] = entries
	return json.Marshal(result)
}

func main() {
	serve.Run(func(request serve.Request) (serve.Apply, error) {
		parser := must(typed.NewParser(typed.YAMLObject(must(os.ReadFile(request.SchemaFile)))))
		kind := parser.Type(request.TypeName)
		return func(live, config []byte, manager string) ([]byte, error) {
			return apply(kind, live, config, manager)
		}, nil
	})
}
