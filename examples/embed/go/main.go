// A back end that plans each request again, with the podplan command, against its own copy of the present state.
// Usage, from the folder above: go run go/main.go STATE_FILE [PORT]
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
)

const maxBody = 1 << 20

// Only these fields are taken, so that a caller cannot slip in a present state of its own.
type opsRequest struct {
	APIVersion string          `json:"apiVersion"`
	Kind       string          `json:"kind"`
	Metadata   json.RawMessage `json:"metadata"`
	Spec       json.RawMessage `json:"spec"`
}

// The part of a report that is read here. `podplan schema` prints all of it.
type report struct {
	Diagnostics []diagnostic
	Plans       []struct{ Diagnostics []diagnostic }
}

type diagnostic struct{ Severity, Message string }

type verdict struct {
	Message string          `json:"message"`
	Report  json.RawMessage `json:"report,omitempty"`
}

func judge(ctx context.Context, stateFile string, request opsRequest) (int, verdict, error) {
	input, err := json.Marshal(request)
	if err != nil {
		return 0, verdict{}, err
	}
	command := exec.CommandContext(ctx, "podplan", "plan", "-f", stateFile, "-f", "-", "--deny", "deletes-leader", "-o", "json")
	command.Stdin = bytes.NewReader(input)
	// A refusal exits with 1 and unreadable input with 2, and both print a report.
	output, runErr := command.Output()
	var planned report
	if err := json.Unmarshal(output, &planned); err != nil {
		return 0, verdict{}, errors.Join(runErr, err)
	}

	diagnostics := planned.Diagnostics
	for _, plan := range planned.Plans {
		diagnostics = append(diagnostics, plan.Diagnostics...)
	}
	for _, found := range diagnostics {
		if found.Severity == "error" {
			return http.StatusUnprocessableEntity, verdict{"Refused: " + found.Message, output}, nil
		}
	}
	// A real console would now create the request in the cluster.
	return http.StatusOK, verdict{"Accepted", output}, runErr
}

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: go run go/main.go STATE_FILE [PORT]")
	}
	stateFile, port := os.Args[1], append(os.Args[2:], "8080")[0]

	for path, folder := range map[string]string{"/plain/": "plain", "/react/": "react/dist", "/podplan/": "node_modules/podplan/pkg"} {
		http.Handle("GET "+path, http.StripPrefix(path, http.FileServer(http.Dir(folder))))
	}
	http.HandleFunc("GET /api/state", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, stateFile) })
	http.HandleFunc("POST /api/requests", func(w http.ResponseWriter, r *http.Request) {
		status, answer := http.StatusBadRequest, verdict{Message: "Send one OpsRequest, as JSON."}
		var request opsRequest
		if json.NewDecoder(http.MaxBytesReader(w, r.Body, maxBody)).Decode(&request) == nil && request.Kind == "OpsRequest" {
			var err error
			if status, answer, err = judge(r.Context(), stateFile, request); err != nil {
				log.Print(err)
				w.WriteHeader(http.StatusInternalServerError)
				return
			}
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		if err := json.NewEncoder(w).Encode(answer); err != nil {
			log.Print(err)
		}
	})

	listener, err := net.Listen("tcp", "127.0.0.1:"+port)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("http://%s/plain/\n", listener.Addr())
	log.Fatal(http.Serve(listener, nil))
}
