package dialect

import "github.com/cacheusage/cacheusage/internal/merge"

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

// corroborates reports whether the token attributes show that usage is this call's own.
// A model that imitates a response does not know its call's counts.
func (r *Reader) corroborates(c *merge.Counts) bool {
	own := &r.counts
	input, output := own.Get(merge.Input), own.Get(merge.Output)
	return input != 0 && (input == c.Get(merge.Input) || input == c.Get(merge.Input)+c.Get(merge.Read)+c.Get(merge.Write)) ||
		output != 0 && (output == c.Get(merge.Output) || output == c.Get(merge.Output)+c.Get(merge.Thoughts))
}
