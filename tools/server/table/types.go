package main

// The lines about types. Structure and merge rules come from the server's OpenAPI v3. What OpenAPI does not say
// (which zero values are omitted, which strings are quantities) comes from reflect.go.

import (
	"encoding/json"
	"log"
	"maps"
	"slices"
	"strings"
)

type schema struct {
	Ref        string             `json:"$ref"`
	AllOf      []schema           `json:"allOf"`
	Type       string             `json:"type"`
	Format     string             `json:"format"`
	Default    any                `json:"default"`
	Properties map[string]*schema `json:"properties"`
	Values     *schema            `json:"additionalProperties"`
	Items      *schema            `json:"items"`
	ListType   string             `json:"x-kubernetes-list-type"`
	ListKeys   []string           `json:"x-kubernetes-list-map-keys"`
	MapType    string             `json:"x-kubernetes-map-type"`
	Strategy   string             `json:"x-kubernetes-patch-strategy"`
	MergeKey   string             `json:"x-kubernetes-patch-merge-key"`
	Kinds      []struct {
		Group, Version, Kind string
	} `json:"x-kubernetes-group-version-kind"`
}

// Definitions that are not structs on the wire, and the word for each in the table.
var leaves = map[string]string{
	"Quantity": "quantity", "IntOrString": "int-or-string", "Time": "time", "MicroTime": "micro-time",
	"Duration": "duration", "RawExtension": "raw", "FieldsV1": "any-object", "JSON": "any",
	"JSONSchemaPropsOrArray": "schema-or", "JSONSchemaPropsOrBool": "schema-or", "JSONSchemaPropsOrStringArray": "schema-or",
}

type table struct {
	definitions map[string]*schema
	goFields    map[string]map[string]goField
	structs     map[string]bool
	keyFields   map[string]bool
}

func (s *schema) target() string {
	if len(s.AllOf) == 1 {
		return s.AllOf[0].target()
	}
	return s.Ref[strings.LastIndex(s.Ref, "/")+1:]
}

func short(definition string) string {
	return strings.TrimPrefix(definition, "io.k8s.")
}

// keys tells whether a list merges item by item, and on which fields.
func (s *schema) keys() (keys []string, merges bool) {
	if s.ListType != "" {
		return s.ListKeys, s.ListType != "atomic"
	}
	return strings.Fields(s.MergeKey), strings.Contains(s.Strategy, "merge")
}

// expression writes a type, and notes the structs and list keys that it mentions.
func (t *table) expression(s *schema) string {
	relation := map[string]string{"atomic": "!", "granular": "~"}[s.MapType]
	name := s.target()
	switch {
	case name != "":
		if leaf, ok := leaves[name[strings.LastIndex(name, ".")+1:]]; ok {
			return leaf
		}
		t.visit(name)
		return relation + "@" + short(name)
	case s.Type == "array":
		keys, merges := s.keys()
		for _, key := range keys {
			t.keyFields[s.Items.target()+"."+key] = true
		}
		if merges && len(keys) == 0 {
			keys = []string{"="}
		}
		if !merges {
			keys = nil
		}
		return "[" + strings.Join(keys, ",") + "]" + t.expression(s.Items)
	case s.Type == "object" && s.Values != nil:
		return relation + "{}" + t.expression(s.Values)
	case s.Type == "integer":
		return s.Format
	case s.Format == "byte":
		return "bytes"
	case s.Type == "string" || s.Type == "boolean" || s.Type == "number":
		return s.Type
	}
	log.Fatalf("no word for %+v", s)
	return ""
}

func (t *table) visit(name string) {
	if !t.structs[name] {
		t.structs[name] = true
		for _, property := range t.definitions[name].Properties {
			t.expression(property)
		}
	}
}

func (t *table) structLines(name string) []string {
	definition := t.definitions[name]
	lines := []string{strings.TrimSpace("type " + short(name) + " " + map[string]string{"atomic": "atomic"}[definition.MapType])}
	for _, field := range slices.Sorted(maps.Keys(definition.Properties)) {
		property := definition.Properties[field]
		known, ok := t.goFields[name][field]
		if !ok {
			log.Fatalf("the Go types lack %s.%s", name, field)
		}
		words := append([]string{field, t.expression(property)}, known.words()...)
		if t.keyFields[name+"."+field] && property.Default != nil {
			value, _ := json.Marshal(property.Default)
			words = append(words, "default="+string(value))
		}
		lines = append(lines, " "+strings.Join(words, " "))
	}
	return lines
}

func (t *table) definitionOf(apiVersion, kind string) string {
	for name, definition := range t.definitions {
		for _, k := range definition.Kinds {
			if k.Kind == kind && strings.TrimPrefix(k.Group+"/"+k.Version, "/") == apiVersion {
				return name
			}
		}
	}
	log.Fatalf("no definition of %s %s", apiVersion, kind)
	return ""
}

func readTypes() *table {
	t := &table{map[string]*schema{}, reflectAll(), map[string]bool{}, map[string]bool{}}
	for _, path := range groupVersionPaths() {
		var document struct {
			Components struct{ Schemas map[string]*schema }
		}
		getJSON("/openapi/v3"+path, &document)
		maps.Copy(t.definitions, document.Components.Schemas)
	}
	t.visit(t.definitionOf("autoscaling/v1", "Scale"))
	return t
}

// lines describes every struct that has been visited.
func (t *table) lines() (lines []string) {
	for _, name := range slices.Sorted(maps.Keys(t.structs)) {
		lines = append(lines, t.structLines(name)...)
	}
	return lines
}
