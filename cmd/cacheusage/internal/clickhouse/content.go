package clickhouse

import "fmt"

// A call that no collector has priced may have its usage only inside a recorded response, or its TTL
// only inside the request. Of such JSON the server sends an outline: the names below, the numbers and
// the identifiers that stand under them, and "" in place of every other name and value.
const (
	// countNames are those of counts and amounts.
	countNames = `[\w.-]*(?i:token|usage|cache|cost|search|metrics|reasoning)[\w.-]*|input|output|total|audio|num_requests|is_byok`
	// settingNames are those of models, ids and the other facts that bear on a price.
	settingNames = `(?:[\w.]*[._])?(?:model|model_name|provider|tier|reason)|model_?[vV]ersion|(?:gen_ai\.)?(?:response[._]?)?[iI]d|` +
		`gen_ai\.(?:system|provider\.name|operation\.name)|event\.name|serviceTier|finishReason|stopReason|traffic_?[tT]ype|` +
		`modelId|requestId|operation|schemaType|type|object|role|ttl|speed|inference_geo|category|modality|completion_window|cache_key`
	// placeNames are those of the objects and lists that lead to the others.
	placeNames = `\w*(?i:message|messages|response|metadata|kwargs|details|options|config)|x_groq|interaction|delta|content|content_block|` +
		`tools|replies|meta|(?:in|out)putBodyJson|candidates|iterations|trigger|action|image_gen|generations|generation_?[iI]nfo|llm_?[oO]utput|raw|custom|parts|system|prompt|` +
		`server_tool_use|billed_?[uU]nits|extra_body|extra_args|anthropic|bedrock|openai|openrouter|google|vertex`

	keptPieces = `"(?:` + settingNames + `)"\s*:\s*"[\w.:/@-]{0,200}"|` +
		`"(?:` + countNames + `|` + settingNames + `|` + placeNames + `)"\s*:|` +
		`\b(?:true|false|null)\b|^data:|\[DONE\]`
	keptCounts  = `"(?:` + countNames + `)"\s*:\s*(?:-?\d[\d.eE+-]*|"\d+")`
	otherPieces = `"(?:[^"\\]|\\.)*"?|[^\s{}\[\]:,"][^{}\[\]:,"]*`
	pieces      = `(` + keptCounts + `|` + keptPieces + `)|` + otherPieces

	// printedCounts matches the counts of tokens in a text that is not JSON, such as an object that Python printed.
	printedCounts = `\b\w{0,32}[tT]oken\w{0,32}['"]?\s?[:=]\s?\d{1,12}\b`
	// printedModel matches the model in a request's parameters, as Python prints a dict. Its one group is the id.
	printedModel = `^\{(?:'.*, )?'model': '([\w.:/@-]{1,200})'`
)

// outline returns the SQL for the outline of a text. Of a text that does not start as JSON does, or that is a
// list of printed objects, only the counts of tokens are left, or the model of printed parameters.
func outline(p *params, text string) string {
	// Each piece goes between two marks. Where nothing is kept between them, they become the quotes.
	marked := fmt.Sprintf(`replaceRegexpAll(%s, %s, '\x01\\1\x02')`, text, p.text(pieces))
	ofJSON := fmt.Sprintf(`replaceAll(replaceAll(replaceAll(%s, '\x01\x02', '""'), '\x01', ''), '\x02', '')`, marked)
	ofOther := fmt.Sprintf(`if(%s = '', '', concat('"', replaceAll(arrayStringConcat(extractAll(%[1]s, %s), ' '), '"', ''), '"'))`, text, p.text(printedCounts))
	ofOther = fmt.Sprintf(`if(match(%s, %s) AND NOT match(%[1]s, %[3]s), concat('{"model":"', extract(%[1]s, %[2]s), '"}'), %[4]s)`,
		text, p.text(printedModel), p.text(`'usage|_usage'`), ofOther)
	return fmt.Sprintf(`if(match(%s, '^(data:)?\\s*[\\[{]') AND NOT match(%[1]s, %s), %s, %s)`, text, p.text(`^\["\w+(?:\[\w+\])?\(|^\{'`), ofJSON, ofOther)
}
