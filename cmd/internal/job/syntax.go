package job

import (
	"bytes"
	"encoding/json"
	"errors"

	"github.com/vkpick/vkpick/internal/model/text"
)

// checkSyntax names the place and the cause if data is not one JSON value.
func checkSyntax(data []byte) error {
	if len(bytes.TrimSpace(data)) == 0 {
		return errors.New("the job is empty")
	}
	if json.Valid(data) {
		return nil
	}
	err := json.Unmarshal(data, new(struct{}))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return text.Locate(syntax, data)
	}
	return err
}
