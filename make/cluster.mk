# Everything that runs on a real etcd and kube-apiserver.

TEST_TARGETS += test-cluster

.PHONY: test-cluster sandbox
test-cluster: $(BIN) $(PACKAGE) $(NODE_MODULES) | tools-cluster
	$(NODE_TEST) $(wildcard tests/cluster/*.test.*)

sandbox: $(BIN) $(PACKAGE) $(NODE_MODULES) | tools-cluster
	exec $(NODE) sandbox/main.ts
