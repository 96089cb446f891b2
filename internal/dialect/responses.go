package dialect

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/cacheusage/cacheusage/internal/merge"
)

// readResponse reads what is known to be a response. Content is often cut short or is not JSON at all,
// which says nothing against the counts.
func (r *Reader) readResponse(text string, isProvidersOwn bool) {
	var response merge.Stream
	if _, err := response.ReadResponse(text, &r.frame); err == nil {
		r.addRaw(&response, isProvidersOwn)
	}
}

// readAnswer reads what is either a response or the model's answer.
func (r *Reader) readAnswer(c *carrier, text string, standsAlone bool) {
	var response merge.Stream
	shape, err := response.ReadResponse(text, &r.frame)
	if err != nil || shape == merge.Shapeless || !standsAlone && (!r.corroborates(&response.Counts) || c.found && !r.agrees(&response.Counts)) {
		return
	}
	if shape == merge.FromFramework {
		// It may have kept a stream's first frame, and the name of the model that was asked for.
		if response.KeepLargerOutput(&r.counts); r.facts[roleResponseModel] != 0 {
			response.Model = ""
		}
	}
	r.addRaw(&response, shape == merge.FromProvider)
}

// noteUnread says that a record with no counts has a response with usage. That is not priced, because
// nothing shows that the model did not write it.
func (r *Reader) noteUnread(h hit) {
	text := textOf(h.value)
	if !strings.Contains(text, "oken") {
		return
	}
	var response merge.Stream
	if printed := printedResponse.FindStringSubmatch(text); printed != nil {
		output, _ := strconv.ParseInt(printed[1], 10, 64) // the pattern allows only digits that fit
		r.unread = merge.UnknownCount{Key: h.key.name, Count: output}
	} else if shape, err := response.ReadResponse(text, &r.frame); err == nil && shape != merge.Shapeless && response.Get(merge.Output) > 0 {
		r.unread = merge.UnknownCount{Key: h.key.name, Count: response.Get(merge.Output)}
	}
}

// PrintedResponse matches a response as Python prints an object, alone or in a list of texts.
// Its one group is the count of the output.
const PrintedResponse = `(?s)^(?:\[")?\w+(?:\[\w+\])?\((?:.*[( ])?(?:output_tokens|completion_tokens|candidates_token_count)=([1-9]\d{0,9})\b`

var printedResponse = regexp.MustCompile(PrintedResponse)

// saysWhoAnswered reports whether a record that may be a call has a model or a provider, under any prefix.
func (r *Reader) saysWhoAnswered() bool {
	if r.kind() > Call {
		return false
	}
	for name := range r.attributes.All() {
		if fact := ownFact(name); fact == roleRequestModel || fact == roleProvider {
			return true
		}
	}
	return false
}

// corroborates reports whether the token attributes show that usage is this call's own.
// A model that imitates a response does not know its call's counts.
func (r *Reader) corroborates(c *merge.Counts) bool {
	own := &r.counts
	input, output := own.Get(merge.Input), own.Get(merge.Output)
	return input != 0 && (input == c.Get(merge.Input) || input == c.Get(merge.Input)+c.Get(merge.Read)+c.Get(merge.Write)) ||
		output != 0 && (output == c.Get(merge.Output) || output == c.Get(merge.Output)+c.Get(merge.Thoughts))
}
