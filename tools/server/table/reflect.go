package main

import (
	"reflect"
	"slices"
	"strings"

	extensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/client-go/kubernetes/scheme"
	registration "k8s.io/kube-aggregator/pkg/apis/apiregistration/v1"
)

type goField struct {
	reflect.StructField
	// The protobuf numbers of the embedded structs that hold the field, each with a dot after it.
	within string
}

// words says what the field's type and tags do to its zero value, and how a strategic patch treats it.
func (f goField) words() (words []string) {
	options := strings.Split(f.Tag.Get("json"), ",")[1:]
	kind, omitEmpty := f.Type.Kind(), slices.Contains(options, "omitempty")
	switch {
	case omitEmpty && kind == reflect.Pointer:
		words = append(words, "pointer")
	case slices.Contains(options, "omitzero") || omitEmpty && kind != reflect.Struct:
	case kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map:
		words = append(words, "nullable")
	default:
		words = append(words, "always")
	}
	if strategy := f.Tag.Get("patchStrategy"); strategy != "" {
		words = append(words, "patch="+strategy)
	}
	if key := f.Tag.Get("patchMergeKey"); key != "" {
		words = append(words, "patch-key="+key)
	}
	return words
}

// reflectAll gives the fields of every API struct, by OpenAPI definition name and JSON name.
func reflectAll() map[string]map[string]goField {
	all := map[string]map[string]goField{}
	var visit func(reflect.Type)
	var collect func(reflect.Type, string, map[string]goField)
	visit = func(t reflect.Type) {
		switch t.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Map:
			visit(t.Elem())
		case reflect.Struct:
			name := "io.k8s." + strings.ReplaceAll(strings.TrimPrefix(t.PkgPath(), "k8s.io/"), "/", ".") + "." + t.Name()
			if all[name] == nil {
				all[name] = map[string]goField{}
				collect(t, "", all[name])
			}
		}
	}
	collect = func(t reflect.Type, within string, fields map[string]goField) {
		for i := range t.NumField() {
			field := t.Field(i)
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
				fields[name] = goField{field, within}
				visit(field.Type)
			} else if field.Anonymous && field.Type.Kind() == reflect.Struct {
				collect(field.Type, within+protobufNumber(field)+".", fields)
			}
		}
	}
	for _, t := range scheme.Scheme.AllKnownTypes() {
		visit(t)
	}
	visit(reflect.TypeFor[extensions.CustomResourceDefinition]())
	visit(reflect.TypeFor[registration.APIService]())
	return all
}
