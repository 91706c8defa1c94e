module peer/v7

go 1.27

require (
	peer/serve v0.0.0
	sigs.k8s.io/structured-merge-diff/v7 v7.0.1
)

require go.yaml.in/yaml/v2 v2.4.2 // indirect

replace peer/serve => ../serve
