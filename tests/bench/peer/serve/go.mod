module peer/serve

go 1.24.0
