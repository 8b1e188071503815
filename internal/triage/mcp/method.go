package mcp

import (
	"context"
	_ "embed"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

//go:embed method.md
var method string

// addMethod offers the prompt that says how to investigate. It holds nothing of the case.
func addMethod(server *sdk.Server) {
	prompt := &sdk.Prompt{
		Name: "investigate", Title: "Investigate this case", Description: "A method for finding out what happened, and for saying so with quotes",
		Arguments: []*sdk.PromptArgument{{Name: "question", Description: "what you want to know, if not simply what happened"}},
	}
	server.AddPrompt(prompt, func(_ context.Context, request *sdk.GetPromptRequest) (*sdk.GetPromptResult, error) {
		text := method
		if question := request.Params.Arguments["question"]; question != "" {
			text += "\nThe question to answer: " + question + "\n"
		}
		return &sdk.GetPromptResult{Description: prompt.Description, Messages: []*sdk.PromptMessage{{Role: "user", Content: &sdk.TextContent{Text: text}}}}, nil
	})
}
