package demo

import (
	"embed"
	"io/fs"

	"exhibit/bundle"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/llm/recording"
	"exhibit/internal/triage/model"
)

var (
	//go:embed recorded.csv
	recordedSample []byte
	// replies are what a real model said. Never write or edit one. Each is found by its prompt, so a
	// change to a prompt, a tool's result, the catalogue or the sample needs a new recording. Convert
	// HuggingFaceTB/SmolLM2-135M-Instruct with llama.cpp's "convert_hf_to_gguf.py --outtype q8_0", and then:
	//
	//	go build -o bin/exhibit ./cmd/exhibit   # first: it embeds the folder
	//	llama-server -m smollm2-135M-q8_0.gguf --alias SmolLM2-135M-Instruct --host 127.0.0.1 --port 18089 -t 1 -np 1 -c 8192 &
	//	rm -r cmd/exhibit/demo/replies
	//	bin/exhibit run cmd/exhibit/demo/recorded.csv -o "$(mktemp -d)" --recordings cmd/exhibit/demo/replies \
	//	  --model SmolLM2-135M-Instruct --model-url http://127.0.0.1:18089 --model-timeout 20m
	//
	// If only some tasks' prompts changed, keep the folder, less the replies that are no longer asked for.
	//
	//go:embed replies
	replies embed.FS
)

// RecordedIncident is the one that a language model triaged. It is so small that
// each prompt has all its records, whatever the builtin rules make of them. No record
// has a verdict, so the rules add no containment, and it is judged with no history.
// So the replies outlast most changes to either.
const RecordedIncident bundle.Text = "example/7"

// RecordedNotes say where that case's replies come from.
const RecordedNotes bundle.Text = "This case comes from `exhibit demo`. Its evidence is **synthetic**. The replies are real: " +
	"they were recorded from SmolLM2-135M-Instruct (Q8_0, in llama.cpp), and no model was asked when the case was sealed.\n\n" +
	"That model is far too small for the work, and was chosen to show what becomes of a model's mistakes."

// RecordedInput returns that incident, in GUIDE's layout.
func RecordedInput() collection.Input {
	return collection.Input{Path: "the built-in sample for a model", Name: "recorded.csv", Data: recordedSample}
}

// RecordedModel answers from the recorded replies alone.
func RecordedModel() *model.Config {
	folder, _ := fs.Sub(replies, "replies") // the name is valid
	return &model.Config{Model: "SmolLM2-135M-Instruct", Source: recording.Folder{FS: folder}}
}
