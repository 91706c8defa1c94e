package main

// The lines that only the HTTP layer needs: names in discovery, and protobuf field numbers.

import (
	"maps"
	"reflect"
	"slices"
	"strings"
)

// protobufNumber is 0 for a field that protobuf leaves out.
func protobufNumber(field reflect.StructField) string {
	if parts := strings.Split(field.Tag.Get("protobuf"), ","); len(parts) > 1 {
		return parts[1]
	}
	return "0"
}

func wireLines(t *table) (lines []string) {
	for _, r := range discover() {
		if !slices.Contains(r.Verbs, "patch") {
			continue
		}
		t.visit(t.definitionOf(r.apiVersion, r.Kind))
		if len(r.ShortNames)+len(r.Categories) > 0 {
			lines = append(lines, "names "+r.id()+" "+strings.Join(r.ShortNames, ",")+"/"+strings.Join(r.Categories, ","))
		}
	}
	for name := range t.structs {
		words := []string{"numbers", short(name)}
		for _, field := range slices.Sorted(maps.Keys(t.definitions[name].Properties)) {
			known := t.goFields[name][field]
			number := known.within + protobufNumber(known.StructField)
			if strings.HasPrefix(number, "0") {
				number = "0"
			}
			words = append(words, number)
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return lines
}
