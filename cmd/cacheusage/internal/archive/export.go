package archive

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// decodeOther reads JSON that does not start as OTLP does.
func (c *Content) decodeOther(head []byte) error {
	c.Signal = Transcript
	// A batch may be torn in its first key, and the next one may follow on the same line.
	if c.framing == Lines && bytes.HasPrefix(batchStart, head[:min(nextBatch(head), len(batchStart))]) && !IsWhole(c.Text) {
		return ErrNotJSON
	}
	if len(findParts(gjson.ParseBytes(c.Text), 0)) == 0 {
		return nil
	} else if !IsWhole(c.Text) {
		return ErrNotJSON
	}
	return c.decodeExport()
}

// part is a piece of an export: a list of resources, or one of Jaeger's traces.
type part struct {
	json         gjson.Result
	logs, jaeger bool
}

// maxWrapping is how many lists and objects may stand around the telemetry in an export.
const maxWrapping = 3

// findParts finds the telemetry inside the wrappers that Tempo's and Jaeger's APIs put around it.
func findParts(value gjson.Result, depth int) (parts []part) {
	if depth > maxWrapping || value.Type != gjson.JSON {
		return nil
	}
	isList := value.IsArray()
	value.ForEach(func(key, inner gjson.Result) bool {
		switch name := key.Str; {
		case isList, name == "trace", name == "result", name == "data":
			parts = append(parts, findParts(inner, depth+1)...)
		case !inner.IsArray():
		case name == "batches", name == "resourceSpans", name == "resource_spans":
			parts = append(parts, part{json: inner})
		case name == "resourceLogs", name == "resource_logs":
			parts = append(parts, part{json: inner, logs: true})
		case name == "spans" && inner.Get("0.spanID").Exists():
			parts = append(parts, part{json: value, jaeger: true})
		}
		return true
	})
	return parts
}

// decodeExport reads whole JSON that holds telemetry in some other way than OTLP's.
func (c *Content) decodeExport() error {
	parts := findParts(gjson.ParseBytes(c.Text), 0)
	if len(parts) == 0 {
		return errNotOTLP
	}
	c.Exported, c.Signal, c.Traces, c.Logs = true, Traces, ptrace.NewTraces(), plog.NewLogs()
	if parts[0].logs {
		c.Signal = Logs
	}
	for _, p := range parts {
		if p.logs != parts[0].logs {
			return errSignals
		} else if err := c.addPart(p); err != nil {
			return errNotOTLP
		}
	}
	return nil
}

func (c *Content) addPart(p part) error {
	switch {
	case p.jaeger:
		return addJaegerTrace(p.json, c.Traces)
	case p.logs:
		logs, err := (&plog.JSONUnmarshaler{}).UnmarshalLogs(asOTLP("resourceLogs", p.json.Raw))
		if err == nil {
			logs.ResourceLogs().MoveAndAppendTo(c.Logs.ResourceLogs())
		}
		return err
	}
	traces, err := (&ptrace.JSONUnmarshaler{}).UnmarshalTraces(asOTLP("resourceSpans", p.json.Raw))
	if err == nil {
		traces.ResourceSpans().MoveAndAppendTo(c.Traces.ResourceSpans())
	}
	return err
}

// The quotes keep these from matching inside a string. Attribute names are values in OTLP, and never keys.
var (
	oldNames = strings.NewReplacer(`"instrumentationLibrarySpans"`, `"scopeSpans"`, `"instrumentationLibrary"`, `"scope"`)
	idMember = regexp.MustCompile(`"(?:traceId|trace_id|spanId|span_id|parentSpanId|parent_span_id)"\s*:\s*"[^"]+"`)
)

// asOTLP turns a list of resources in protobuf's own JSON mapping into a request with ids in hex.
func asOTLP(key, resources string) []byte {
	resources = idMember.ReplaceAllStringFunc(oldNames.Replace(resources), func(member string) string {
		name, value, _ := strings.Cut(member, ":")
		size := spanIDBytes
		if strings.HasPrefix(name, `"trace`) {
			size = traceIDBytes
		}
		if id, err := decodeID(gjson.Parse(value).Str, size); err == nil {
			return name + `:"` + hex.EncodeToString(id) + `"`
		}
		return member // the decoder refuses it
	})
	return []byte(`{"` + key + `":` + resources + "}")
}

const traceIDBytes, spanIDBytes = 16, 8

// decodeID reads an id of this size from base64, or from hex that may lack its leading zeros.
func decodeID(text string, size int) (id []byte, err error) {
	if strings.HasSuffix(text, "=") {
		id, err = base64.StdEncoding.DecodeString(text)
	} else {
		id, err = hex.DecodeString(strings.Repeat("0", len(text)%2) + text)
	}
	if err != nil || len(id) > size {
		return nil, fmt.Errorf("an id is not %d bytes in hex or base64", size)
	}
	return append(make([]byte, size-len(id), size), id...), nil
}
