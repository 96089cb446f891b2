package archive

import (
	"bytes"
	"encoding/binary"
	"errors"
	"path/filepath"
	"slices"
	"strings"
)

// Framing is how a file keeps its messages apart.
type Framing uint8

// The framings.
const (
	Unknown   Framing = iota
	Lines             // JSON, one message a line
	Documents         // JSON, each message on several lines
	Prefixed          // a four-byte length before each message, which may be compressed on its own
	Whole             // the file is one message: protobuf, or a JSON list
)

const prefixBytes = 4

// The tags of the first two fields of a protobuf message, where those are messages too.
const firstField, secondField = 0x0A, 0x12

// isProto tells protobuf from text. Its first tag is the byte of a newline, and its second is in no text.
func isProto(data []byte) bool {
	return bytes.HasPrefix(data, []byte{firstField}) && bytes.Contains(data, []byte{secondField})
}

var (
	utf8BOM  = []byte{0xEF, 0xBB, 0xBF}
	errUTF16 = errors.New("the file is UTF-16: save it as UTF-8")
)

// framingOf tells the framing from the start of a file's content.
func framingOf(name string, head []byte) (Framing, error) {
	// No text starts with a byte this low. What follows the length is protobuf, JSON or zstd.
	if len(head) > prefixBytes && head[0] < '\t' && slices.Contains([]byte{firstField, '{', zstdMagic[0]}, head[prefixBytes]) {
		return Prefixed, nil
	}
	if isProto(head) {
		return Whole, nil
	}
	if bytes.HasPrefix(head, []byte{0xFF, 0xFE}) || bytes.HasPrefix(head, []byte{0xFE, 0xFF}) {
		return Unknown, errUTF16
	}
	text := bytes.TrimSpace(bytes.TrimPrefix(head, utf8BOM))
	first, rest, _ := bytes.Cut(text, []byte("\n"))
	first, rest = bytes.TrimSpace(first), bytes.TrimLeft(rest, "\r\n")
	switch list, isList := bytes.CutPrefix(text, []byte("[")); {
	case isList && bytes.HasPrefix(bytes.TrimSpace(list), []byte("{")):
		return Whole, nil
	case bytes.HasPrefix(first, []byte("{")) && !bytes.HasSuffix(first, []byte("}")) && len(rest) > 0 && rest[0] != '{':
		return Documents, nil
	case len(text) == 0, text[0] == '{', bytes.Contains(text, []byte("\n{\"")), strings.HasSuffix(filepath.Ext(name), "jsonl"):
		return Lines, nil
	}
	return Unknown, nil
}

// documentBreak starts every document but the first: nested objects are indented.
var documentBreak = []byte("\n{")

// firstSize returns the size of the first message with its framing, or 0 if data does not show where it ends.
func (f Framing) firstSize(data []byte) int {
	switch f {
	case Prefixed:
		if len(data) < prefixBytes || int64(binary.BigEndian.Uint32(data)) > int64(len(data)-prefixBytes) {
			return 0
		}
		return prefixBytes + int(binary.BigEndian.Uint32(data))
	case Whole:
		return 0
	case Documents:
		return bytes.Index(data, documentBreak) + 1
	default:
		return bytes.IndexByte(data, '\n') + 1
	}
}

// wholeMessages returns where the last whole message in data ends, and how many lines that is.
func (f Framing) wholeMessages(data []byte) (end, lines int) {
	switch f {
	case Prefixed:
		for size := f.firstSize(data); size > 0; size = f.firstSize(data[end:]) {
			end, lines = end+size, lines+1
		}
		return end, lines
	case Whole:
		return 0, 0
	case Documents:
		end = bytes.LastIndex(data, documentBreak) + 1
	default:
		end = bytes.LastIndexByte(data, '\n') + 1
	}
	return end, bytes.Count(data[:end], []byte{'\n'})
}
