package e2e

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cacheusage/cacheusage/e2e/internal/harness"
)

// block is a fenced block of a page.
type block struct{ language, text string }

var fenced = regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```")

func blocksOf(page string) (blocks []block) {
	for _, match := range fenced.FindAllStringSubmatch(page, -1) {
		blocks = append(blocks, block{match[1], match[2]})
	}
	return blocks
}

// eachPage runs a subtest for each page of the manual.
func eachPage(t *testing.T, test func(s site, path, text string)) {
	root := newSite(t).Root
	for _, pattern := range []string{"*.md", "docs/*.md", "processor/*/README.md", "connector/*/README.md", "examples/*/README.md"} {
		paths, err := filepath.Glob(filepath.Join(root, pattern))
		require.NoError(t, err)
		require.NotEmpty(t, paths, pattern)
		for _, path := range paths {
			t.Run(strings.TrimPrefix(path, root+"/"), func(t *testing.T) {
				s := newSite(t)
				test(s, path, string(s.read(path)))
			})
		}
	}
}

func TestTheCommandsInTheDocsRun(t *testing.T) {
	eachPage(t, func(s site, _, text string) {
		if blocks := blocksOf(text); len(blocks) > 0 {
			s.furnish()
			s.follow(s.Dir, "bin/", blocks)
		}
	})
}

// furnish gives the site the checkout's files, and those that the docs take a reader to have.
func (s site) furnish() {
	s.run(s.Dir, []string{"root=" + s.Root}, "sh", "-ec", `
		for name in bin config.yaml examples testdata; do ln -s "$root/$name" .; done
		mkdir -p archive pricing-0 pricing-1 .claude/projects .codex/sessions
		cp examples/sample/traces.jsonl archive
		bin/cacheusage reprice archive --apply --backup first-backup
		cp -R archive pricing-0; cp -R archive pricing-1
		cp -R examples/sample/bill bills; cp bills/* .
		cp testdata/recorded/claude-code/transcript.jsonl .claude/projects
		cp "$root/cmd/cacheusage/testdata/anthropic.sse" stream.txt
		echo 'processors: {cache_usage: {rules: [{match: {service.name: support}, ttl: 1h}]}}' >collector.yaml
		bin/cacheusage reprice pricing-0 --config collector.yaml --apply --backup cacheusage-backup-20270102T120000.000Z`)
}

// elsewhere matches the commands that this test leaves out. Those that need an account, a container engine or a
// cluster are marked in the docs as not run, and the others have end-to-end tests of their own.
var elsewhere = regexp.MustCompile(`^(curl -f|aws |az |bq |docker |helm |prometheus |git clone|go |perl |while |export |PRICING_HOSTNAME=)|clickhouse://`)

var makeTarget = regexp.MustCompile(`^(?:\w+=\S+ )*make ([\w-]+)`)

// follow runs the commands of some blocks in a folder whose programs have this prefix. What a console
// block shows must be in the output, in that order.
func (s site) follow(dir, programs string, blocks []block) {
	var collector *harness.Process
	for _, b := range blocks {
		for _, step := range b.steps() {
			command, printed := strings.ReplaceAll(step.command, "bin/", programs), ""
			switch target := makeTarget.FindStringSubmatch(command); {
			case elsewhere.MatchString(command):
			case target != nil:
				s.run(s.Root, nil, "make", "--dry-run", target[1])
			case strings.HasSuffix(command, " &"):
				words := strings.Fields(command)
				collector = s.started(s.StartCollector(harness.Collector{Binary: filepath.Join(dir, words[0]), Configs: []string{filepath.Join(dir, words[2])}}))
			default:
				// A collector in the foreground would never end, so its config is only checked.
				command = strings.Replace(command, "otelcol-cacheusage ", "otelcol-cacheusage validate ", 1)
				if strings.Contains(command, "--max-gap") {
					command += "; test $? = 2" // The sample's bill has a gap.
				}
				printed = s.run(dir, []string{"HOME=" + dir}, "sh", "-c", s.Relocate(command))
			}
			if strings.HasPrefix(command, "curl") && collector != nil {
				require.NoError(s.t, harness.Await(func() error { return printedACall(collector) }))
				printed = collector.Output()
			}
			s.isExcerpt(step.shown, printed)
		}
	}
}

func printedACall(collector *harness.Process) error {
	if !strings.Contains(collector.Output(), "cache_usage.status") {
		return errors.New("the collector has printed no call")
	}
	return nil
}

func (s site) isExcerpt(lines []string, printed string) {
	rest := printed
	for _, line := range lines {
		var found bool
		_, rest, found = strings.Cut(rest, line)
		require.True(s.t, found, "the docs show\n%s\nbut the output is\n%s", line, printed)
	}
}

// step is a command, and the lines of its output that the docs show.
type step struct {
	command string
	shown   []string
}

// continued matches what joins a line to the next: a backslash, or an indent or "done" in the next.
var continued = regexp.MustCompile(`\\\n\s*|\n(?: +|done)`)

func (b block) steps() (steps []step) {
	switch b.language {
	case "sh":
		for line := range strings.Lines(continued.ReplaceAllString(b.text, " ")) {
			if command, _, _ := strings.Cut(line, "# "); strings.TrimSpace(command) != "" {
				steps = append(steps, step{command: strings.TrimSpace(command)})
			}
		}
	case "console":
		for text := range strings.SplitSeq("\n"+b.text, "\n$ ") {
			if lines := strings.Split(text, "\n"); text != "" {
				steps = append(steps, step{lines[0], lines[1:]})
			}
		}
	}
	return steps
}

// docsBase has the components that the docs' fragments of a config leave out.
const docsBase = `
receivers: {otlp: {protocols: {http: {endpoint: "127.0.0.1:4318"}}}}
processors: {cache_usage: }
exporters: {otlp_http: {endpoint: "http://127.0.0.1:24318"}, prometheus: {endpoint: "127.0.0.1:8889"}}
service: {pipelines: {traces: {receivers: [otlp], processors: [cache_usage], exporters: [otlp_http]}}}`

func TestTheConfigsInTheDocsAreValid(t *testing.T) {
	eachPage(t, func(s site, _, text string) {
		for _, b := range blocksOf(text) {
			// TestOwnManifest builds with a manifest, and Prometheus reads the budgets in other tests.
			if b.language != "yaml" || strings.Contains(b.text, "gomod:") || strings.Contains(b.text, "llm:budget_usd") {
				continue
			}
			config, prices := strings.NewReplacer("/etc/cacheusage/", "", "/var/lib/", "").Replace(b.text), "aliases: {chat: gpt-5}"
			switch key, _, _ := strings.Cut(config, ":"); key {
			case "version":
				config, prices = "processors: {cache_usage: {prices: {file: prices.yaml}}}", config
			case "rules", "attributes", "prices":
				config = "processors:\n  cache_usage:\n    " + strings.ReplaceAll(config, "\n", "\n    ")
			}
			for name, content := range map[string]string{"base.yaml": docsBase, "shown.yaml": config, "prices.yaml": prices} {
				require.NoError(s.t, os.WriteFile(filepath.Join(s.Dir, name), []byte(content), 0o600))
			}
			s.run(s.Dir, nil, s.Path("bin/otelcol-cacheusage"), "validate", "--config", "base.yaml", "--config", "shown.yaml")
		}
	})
}

var (
	link        = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInAnchor = regexp.MustCompile(`[^\w -]`)
)

func TestTheLinksInTheDocsLeadSomewhere(t *testing.T) {
	eachPage(t, func(s site, path, text string) {
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			target := path
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			if _, err := os.Stat(target); !assert.NoError(s.t, err) || match[2] == "" {
				continue
			}
			var anchors []string
			for _, title := range heading.FindAllStringSubmatch(string(s.read(target)), -1) {
				anchors = append(anchors, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-"))
			}
			assert.Contains(s.t, anchors, match[2], match[0])
		}
	})
}
