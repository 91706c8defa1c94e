package main

// Which objects belong to an Argo CD application, under tracking by annotation.

import (
	"fmt"
	"strings"

	"github.com/argoproj/argo-cd/gitops-engine/pkg/utils/kube"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"
)

const trackingID = "argocd.argoproj.io/tracking-id"

// checkAnnotations fails where the tracking annotation cannot be added, because another is no string.
func checkAnnotations(manifests []*object) error {
	for _, manifest := range manifests {
		metadata, _ := manifest.Object["metadata"].(map[string]any)
		annotations, _ := metadata["annotations"].(map[string]any)
		for key, value := range annotations {
			if _, isText := value.(string); !isText && !kube.IsCRD(manifest) {
				return fmt.Errorf("failed to set app instance tracking info on manifest: %q is no string", key)
			}
		}
	}
	return nil
}

// tracked gives each manifest its namespace and its tracking annotation, which a CRD does not get.
func tracked(app application, manifests []*object) (targets []*object) {
	for _, manifest := range manifests {
		target := manifest.DeepCopy()
		targets = append(targets, target)
		namespace := app.Spec.Destination.Namespace
		if isNamespaced, _ := (scopes{}).IsNamespaced(target.GroupVersionKind().GroupKind()); !isNamespaced {
			target.SetNamespace("")
		} else if target.GetNamespace() == "" {
			target.SetNamespace(namespace)
		} else {
			namespace = target.GetNamespace()
		}
		if kube.IsCRD(target) {
			continue
		}
		key := kube.GetResourceKey(target)
		metadata := meta.ObjectMeta{Annotations: target.GetAnnotations()}
		id := fmt.Sprintf("%s:%s/%s:%s/%s", app.Metadata.Name, key.Group, key.Kind, namespace, key.Name)
		meta.SetMetaDataAnnotation(&metadata, trackingID, id)
		target.SetAnnotations(metadata.Annotations)
	}
	return targets
}

// claimOn reads a tracking annotation: the application, and the object for which the annotation was written.
func claimOn(live *object) (app string, key kube.ResourceKey) {
	parts := strings.SplitN(live.GetAnnotations()[trackingID], ":", 3)
	if len(parts) < 3 || strings.Count(parts[1], "/") != 1 || strings.Count(parts[2], "/") != 1 {
		return "", key
	}
	key.Group, key.Kind, _ = strings.Cut(parts[1], "/")
	key.Namespace, key.Name, _ = strings.Cut(parts[2], "/")
	return parts[0], key
}

// managed reads the live objects of the targets, and those that the application tracks and no other object owns.
func managed(app application, server dynamic.Interface, targets, watched []*object) map[kube.ResourceKey]*object {
	found := map[kube.ResourceKey]*object{}
	for _, wanted := range watched {
		if live := fetch(server, wanted); live != nil && len(live.GetOwnerReferences()) == 0 {
			if owner, _ := claimOn(live); owner == app.Metadata.Name {
				found[kube.GetResourceKey(live)] = live
			}
		}
	}
	for _, target := range targets {
		if live := fetch(server, target); live != nil {
			found[kube.GetResourceKey(live)] = live
		}
	}
	return found
}

func sharedWithAnother(app application, objects map[kube.ResourceKey]*object) *object {
	for _, live := range objects {
		if owner, _ := claimOn(live); owner != "" && owner != app.Metadata.Name {
			return live
		}
	}
	return nil
}

// isItself spares an object whose tracking annotation was copied from another.
func isItself(key kube.ResourceKey, target, live *object) bool {
	if target != nil {
		return true
	}
	owner, claimed := claimOn(live)
	if key.Namespace == "" {
		claimed.Namespace = ""
	}
	return owner == "" || claimed == key
}
