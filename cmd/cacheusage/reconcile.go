package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/archive"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/bills"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/clickhouse"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/history"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/reconcile"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/table"
)

// gapExitStatus tells a gap that is too large from a run that failed.
const gapExitStatus = 2

func reconcileCommand(config *configFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "reconcile --bill FILE... (PATH... | ADDRESS)",
		Short: "Set a provider's bill beside stored telemetry, and explain the difference",
		Example: `  cacheusage reconcile --bill cost.json usage.json history/
  cacheusage reconcile --bill bills/ history/ --max-gap 2%`,
		Args: cobra.MinimumNArgs(1),
	}
	named := cmd.Flags().StringArray("bill", nil, "a cost or usage export, or a folder of them; more may follow this `file`")
	var limit maxGap
	cmd.Flags().Var(&limit, "max-gap", "exit with status 2 if the gap is larger than this share of the bill, such as 2%")
	pageName := cmd.Flags().String("html", "", "also write a page with a chart to this `file`")
	format := formatFlag(cmd, "table", "json", "csv")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if len(*named) == 0 {
			return errors.New("--bill is missing: give it a provider's cost or usage export")
		}
		if err := checkPageName(*pageName); err != nil {
			return err
		}
		// A shell expands `--bill *.csv` into one flag and more arguments.
		billPaths := *named
		if paths = slices.DeleteFunc(paths, func(path string) bool {
			isBill := bills.Is(path)
			if isBill {
				billPaths = append(billPaths, path)
			}
			return isBill
		}); len(paths) == 0 {
			return errors.New("every file is a bill: name the stored telemetry too")
		}
		bill, err := readBill(billPaths)
		if err != nil {
			return err
		}
		reading := clickhouse.Reading{Period: periodOf(bill), Margin: periodMargin, Options: history.Options{Report: true}}
		r, err := reconcile.New(bill, read(cmd, config, paths, reading, &progress{}))
		if err != nil {
			return err
		}
		if err := savePage(*pageName, r.WriteHTML); err != nil {
			return err
		}
		switch out := cmd.OutOrStdout(); format.value {
		case "json":
			err = writeJSON(out, r)
		case "csv":
			err = r.WriteCSV(out)
		default:
			err = r.WriteText(out)
		}
		if format.value != "table" {
			for _, doubt := range r.Doubts() {
				cmd.PrintErrln(table.Safe(doubt))
			}
		}
		if fault := limit.check(r); err == nil && fault != "" {
			cmd.PrintErrln("cacheusage:", fault)
			os.Exit(gapExitStatus)
		}
		return err
	}
	return cmd
}

// periodOf returns the time from a bill's first line to its last.
func periodOf(bill *bills.Bill) (whole clickhouse.Period) {
	for _, period := range bill.Periods {
		for _, interval := range period {
			if whole.From.IsZero() || interval.From.Before(whole.From) {
				whole.From = interval.From
			}
			if interval.Until.After(whole.Until) {
				whole.Until = interval.Until
			}
		}
	}
	return whole
}

// readBill reads the files at these paths. One that is no bill is refused, unless it was found in a folder.
func readBill(paths []string) (*bills.Bill, error) {
	if slices.ContainsFunc(paths, clickhouse.IsAddress) {
		return nil, errors.New("--bill takes files, and not an address")
	}
	files, err := archive.Find(paths)
	if err != nil {
		return nil, err
	}
	var reader bills.Reader
	var passedOver []string
	for _, file := range files {
		if err := readBillFile(&reader, file); errors.Is(err, bills.ErrNotBill) && !file.Named {
			passedOver = append(passedOver, file.Name+" is not a bill, and was passed over.")
		} else if err != nil {
			return nil, err
		}
	}
	bill := reader.Bill()
	bill.Warnings = append(bill.Warnings, passedOver...)
	if len(bill.Periods) == 0 {
		return nil, errors.New(strings.Join(append(bill.Warnings, "nothing to reconcile in "+strings.Join(paths, ", ")), "\n"))
	}
	return bill, nil
}

func readBillFile(reader *bills.Reader, file *archive.File) error {
	if file.Path == archive.Stdin {
		return reader.Read(file.Name, os.Stdin)
	}
	in, err := os.Open(file.Path)
	if err != nil {
		return err
	}
	return errors.Join(reader.Read(file.Name, in), in.Close())
}

// maxGap is a --max-gap flag.
type maxGap struct {
	text  string
	share float64
}

func (g *maxGap) String() string { return g.text }

func (*maxGap) Type() string { return "percent" }

func (g *maxGap) Set(text string) error {
	number, isPercent := strings.CutSuffix(strings.TrimSpace(text), "%")
	percent, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if err != nil || !isPercent || !(percent >= 0) || math.IsInf(percent, 0) {
		return errors.New("use a percentage with its sign, such as 2%")
	}
	g.text, g.share = table.Plain(percent)+"%", percent/100
	return nil
}

// check says why a result does not pass, if there is a limit.
func (g *maxGap) check(r *reconcile.Result) string {
	const noise = 1e-12
	switch {
	case g.text == "":
		return ""
	case r.CutShort:
		return "the bill is cut short, so --max-gap cannot be checked"
	case r.GapShare() > g.share+noise:
		return fmt.Sprintf("the gap is %s, and --max-gap is %s", r.GapText(), g.text)
	}
	return ""
}
