// The benchmark's peer: the API server's own field manager, on unstructured objects.
// Given a file of OpenAPI models as its argument, it prints them as a structured-merge-diff schema instead.
package main

import (
	"os"

	"go.yaml.in/yaml/v2"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/kube-openapi/pkg/schemaconv"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"peer/serve"
)

// oneVersion stands in for a scheme that has a single version and no defaults.
type oneVersion struct{ runtime.ObjectConvertor }

func (oneVersion) ConvertToVersion(in runtime.Object, _ runtime.GroupVersioner) (runtime.Object, error) {
	return in, nil
}

func (oneVersion) Default(runtime.Object) {}

func (oneVersion) New(kind schema.GroupVersionKind) (runtime.Object, error) {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(kind)
	return object, nil
}

func readModels(file string) (models map[string]*spec.Schema) {
	text, err := os.ReadFile(file)
	serve.Check(err)
	serve.Check(json.Unmarshal(text, &models))
	return models
}

func parse(text []byte) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	serve.Check(json.Unmarshal(text, &object.Object))
	return object
}

func load(request serve.Request) (serve.Apply, error) {
	types, err := managedfields.NewTypeConverter(readModels(request.SchemaFile), false)
	if err != nil {
		return nil, err
	}
	kind, scheme := parse([]byte(request.Config)).GroupVersionKind(), oneVersion{}
	fields, err := managedfields.NewDefaultFieldManager(types, scheme, scheme, scheme, kind, kind.GroupVersion(), "", nil)
	return func(live, config []byte, manager string) ([]byte, error) {
		result, err := fields.Apply(parse(live), parse(config), manager, false)
		if err != nil {
			return nil, err
		}
		return json.Marshal(result.(*unstructured.Unstructured).Object)
	}, err
}

func main() {
	if len(os.Args) < 2 {
		serve.Run(load)
		return
	}
	types, err := schemaconv.ToSchemaFromOpenAPI(readModels(os.Args[1]), false)
	serve.Check(err)
	serve.Check(yaml.NewEncoder(os.Stdout).Encode(types))
}
