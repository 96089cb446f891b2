package pricing

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"go.yaml.in/yaml/v3"
)

// MaxFileBytes is the size of the largest price file that is read.
const MaxFileBytes = 16 << 20

// ReadFile returns the bytes of a price file.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return readAll(path, file)
}

func readAll(name string, r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxFileBytes+1))
	if len(data) > MaxFileBytes {
		return nil, fmt.Errorf("%s is larger than %d MiB", name, MaxFileBytes>>20)
	}
	return data, err
}

// WithFile returns the catalog with a YAML or JSON price file laid over it.
// An error gives the file's name, the line and the cause.
func (c *Catalog) WithFile(name string, data []byte) (*Catalog, error) {
	next, err := c.withFile(name, data)
	if err == nil {
		return next, nil
	}
	var root yaml.Node
	if fault, ok := errors.AsType[*keyError](err); ok && yaml.Unmarshal(data, &root) == nil {
		return nil, fmt.Errorf("%s: line %d: %w", name, lineOf(root.Content[0], fault.path), err)
	}
	return nil, fmt.Errorf("%s: %w", name, err)
}

func (c *Catalog) withFile(name string, data []byte) (*Catalog, error) {
	var file File
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	if err := decoder.Decode(&file); errors.Is(err, io.EOF) {
		// An editor empties a file before it saves it, and that must not drop the user's prices.
		return nil, errors.New("the file is empty: write `models: []` for no prices")
	} else if file.Version > FormatVersion {
		return nil, at(fmt.Errorf("this build reads price files up to version %d", FormatVersion), "version")
	} else if err != nil {
		return nil, plainYAMLError(err)
	}
	var more yaml.Node
	if err := decoder.Decode(&more); !errors.Is(err, io.EOF) && (err != nil || more.Content[0].Tag != "!!null") {
		return nil, cmp.Or(err, fmt.Errorf("line %d: a second YAML document: join the two", more.Line))
	}
	if file.Catalog.IsZero() {
		if len(file.Providers)+len(file.Refusals) > 0 {
			return nil, errors.New("providers and refusals belong in a whole catalog, which has a catalog date")
		}
		return c.With(&file.Changes, "file "+filepath.Base(name))
	}
	for i := range file.Models {
		if err := cmp.Or(file.Models[i].check(), file.Models[i].checkWhole()); err != nil {
			return nil, at(err, "models", strconv.Itoa(i))
		}
	}
	whole := NewCatalog(&file)
	whole.label += " " + digest(&file)
	return whole.With(&Changes{Aliases: file.Aliases}, "")
}

var yamlWordings = []struct {
	pattern *regexp.Regexp
	plain   string
}{
	{regexp.MustCompile(`^yaml: (unmarshal errors:\s*)?`), ""},
	{regexp.MustCompile(`field (\d+) not found in type \S+`), "$1 follows a comma in a number: write 1.5 and 200000, not 1,5 or 200,000"},
	{regexp.MustCompile(`field (.+) not found in type \S+`), "unknown key $1 (keys are in lower case)"},
	{regexp.MustCompile("cannot unmarshal !!\\w+ (`.*`) into (float64|int64|int)"), "$1 is not a plain number: write it like 1.5 or 200000, without quotes"},
	{regexp.MustCompile(`cannot unmarshal !!\w+ (.*)into \[\]\S+`), "${1}stands where a list is expected"},
	{regexp.MustCompile(`cannot unmarshal !!\w+ (.*)into (pricing\.|map)\S+`), "${1}stands where keys and values are expected"},
}

// plainYAMLError rewords the decoder's errors, which speak of Go types.
func plainYAMLError(err error) error {
	text := err.Error()
	for _, w := range yamlWordings {
		text = w.pattern.ReplaceAllString(text, w.plain)
	}
	return errors.New(text)
}

// lineOf follows a path of keys and list indexes as far as it leads.
func lineOf(node *yaml.Node, path []string) int {
	line := node.Line
	for _, step := range path {
		parent := node
		if i, err := strconv.Atoi(step); parent.Kind == yaml.SequenceNode && err == nil && i < len(parent.Content) {
			node, line = parent.Content[i], parent.Content[i].Line
		}
		for i := 0; parent.Kind == yaml.MappingNode && i < len(parent.Content); i += 2 {
			if parent.Content[i].Value == step {
				node, line = parent.Content[i+1], parent.Content[i].Line
			}
		}
	}
	return line
}
