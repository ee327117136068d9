package main

import (
	"flag"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
)

var markdown = flag.Bool("markdown", false, "print tables as the manual has them")

// table prints rows under a title and a target.
type table struct {
	*tabwriter.Writer
	ratios [][]float64 // by column
}

func newTable(title, target string, columns ...string) *table {
	fmt.Printf("\n%s\ntarget: %s\n", title, target)
	t := &table{tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight), make([][]float64, len(columns))}
	t.line(append([]string{""}, columns...))
	if *markdown {
		fmt.Fprintln(t, strings.Repeat("|---", len(columns)+1)+"|")
	}
	return t
}

func (t *table) line(cells []string) {
	if *markdown {
		fmt.Fprintln(t, strings.ReplaceAll("| "+strings.Join(cells, " | ")+" |", "  ", " "))
	} else {
		fmt.Fprintln(t, strings.Join(cells, "\t")+"\t")
	}
}

type (
	ratio       float64
	seconds     float64
	nanoseconds float64 // in seconds too
	kilobytes   float64 // in bytes
)

func (r ratio) String() string       { return fmt.Sprintf("%.2f×", float64(r)) }
func (n nanoseconds) String() string { return fmt.Sprintf("%.1f ns", float64(n)*1e9) }
func (k kilobytes) String() string   { return fmt.Sprintf("%.1f KB", float64(k)/1e3) }

func (s seconds) String() string {
	if s >= 0.01 {
		return humanize.Comma(int64(math.Round(float64(s)*1e3))) + " ms"
	}
	return fmt.Sprintf("%.2f ms", float64(s)*1e3)
}

// row shows NaN as a dash.
func (t *table) row(name string, cells ...any) {
	texts := []string{name}
	for i, cell := range cells {
		text := fmt.Sprint(cell)
		if strings.HasPrefix(text, "NaN") {
			text = "-"
		} else if value, isRatio := cell.(ratio); isRatio {
			t.ratios[i] = append(t.ratios[i], float64(value))
		}
		texts = append(texts, text)
	}
	t.line(texts)
}

// end prints the table, with the geometric mean of each column of ratios if means is set.
func (t *table) end(means bool) {
	if means {
		cells := slices.Repeat([]any{""}, len(t.ratios))
		for i, column := range t.ratios {
			if sum := 0.0; len(column) > 0 {
				for _, value := range column {
					sum += math.Log(value)
				}
				cells[i] = ratio(math.Exp(sum / float64(len(column))))
			}
		}
		t.row("Geometric mean", cells...)
	}
	check(t.Flush())
}
