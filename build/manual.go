package main

import (
	"bytes"
	"fmt"
	"html"
	"html/template"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// A manualPage is one Markdown file, rendered.
type manualPage struct {
	// File is its name in the site's docs/ folder.
	File  string
	Title string
	Body  template.HTML
}

// addManual publishes README.md and docs/ under docs/, with their examples live.
func (s *site) addManual() error {
	sources, err := manualSources()
	if err != nil {
		return err
	}
	var pages []manualPage
	for _, name := range sources {
		source, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		page, err := renderManualPage(name, source)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		pages = append(pages, page)
	}
	for _, page := range pages {
		data := map[string]any{"Page": page, "Pages": pages, "Version": s.version}
		if err := s.addPage("docs/"+page.File, "manual.html", data); err != nil {
			return err
		}
	}
	images, _ := filepath.Glob("docs/*.png") // The pattern is valid.
	for _, name := range images {
		if s.files[filepath.ToSlash(name)], err = os.ReadFile(name); err != nil {
			return err
		}
	}
	return nil
}

// manualSources lists the README, then the pages in the order of the README's table.
func manualSources() ([]string, error) {
	readme, err := os.ReadFile("README.md")
	if err != nil {
		return nil, err
	}
	names, _ := filepath.Glob("docs/*.md") // The pattern is valid.
	for i, name := range names {
		names[i] = filepath.ToSlash(name)
	}
	slices.SortStableFunc(names, func(a, b string) int {
		return bytes.LastIndex(readme, []byte(a)) - bytes.LastIndex(readme, []byte(b))
	})
	return append([]string{"README.md"}, names...), nil
}

func renderManualPage(name string, source []byte) (manualPage, error) {
	markdown := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithParserOptions(parser.WithAutoHeadingID()))
	document := markdown.Parser().Parse(text.NewReader(source))
	page := manualPage{File: publishedName(name)}
	var examples []*ast.FencedCodeBlock
	var unpublished []*ast.Link
	err := ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Heading:
			if page.Title == "" {
				page.Title = strings.ReplaceAll(string(node.Lines().Value(source)), "`", "")
			}
		case *ast.Link:
			if node.Destination = publishedLink(name, node.Destination); node.Destination == nil {
				unpublished = append(unpublished, node)
			}
		case *ast.Image:
			node.Destination = publishedLink(name, node.Destination)
		case *ast.FencedCodeBlock:
			if string(node.Language(source)) == "wavecheck" {
				examples = append(examples, node)
			}
		}
		return ast.WalkContinue, nil
	})
	if err != nil {
		return page, err
	}
	for _, link := range unpublished {
		for link.HasChildren() {
			link.Parent().InsertBefore(link.Parent(), link, link.FirstChild())
		}
		link.Parent().RemoveChild(link.Parent(), link)
	}
	for _, block := range examples {
		if err := makeLive(block, source); err != nil {
			return page, err
		}
	}
	var body bytes.Buffer
	err = markdown.Renderer().Render(&body, source, document)
	// Wide blocks scroll, so the keyboard must be able to reach them.
	focusable := strings.NewReplacer("<pre><code", `<pre tabindex="0"><code`, "<table>", `<table tabindex="0">`)
	page.Body = template.HTML(focusable.Replace(body.String()))
	return page, err
}

// publishedName returns a repository file's name in the site's docs/ folder, or "" if it is not there.
func publishedName(name string) string {
	switch {
	case name == "README.md":
		return "index.html"
	case path.Dir(name) == "docs" && path.Ext(name) == ".md":
		return strings.TrimSuffix(path.Base(name), ".md") + ".html"
	case path.Dir(name) == "docs" && path.Ext(name) == ".png":
		return path.Base(name)
	}
	return ""
}

// publishedLink rewrites a link in the file from. It returns nil if the site does not have the target.
func publishedLink(from string, link []byte) []byte {
	target, _, _ := strings.Cut(string(link), "#")
	if target == "" || strings.Contains(target, ":") {
		return link
	}
	name := publishedName(path.Join(path.Dir(from), target))
	if name == "" {
		return nil
	}
	return append([]byte(name), link[len(target):]...)
}

var exampleAttribute = regexp.MustCompile(`([a-z]+)(?:=(?:"([^"]*)"|(\S*)))?`)

// makeLive replaces a ```wavecheck block, and the ```checks block that may follow it,
// with a <wavecheck-example>. The browser tests hold each one to its stated verdict.
func makeLive(block *ast.FencedCodeBlock, source []byte) error {
	info := string(block.Info.Segment.Value(source))
	if !strings.Contains(info, " verdict=") {
		return fmt.Errorf("the example %q states no verdict", info)
	}
	markup := []byte("<wavecheck-example")
	for _, m := range exampleAttribute.FindAllStringSubmatch(info, -1)[1:] {
		name := m[1]
		if name == "verdict" {
			name = "data-stated-verdict"
		}
		markup = fmt.Appendf(markup, ` %s="%s"`, name, html.EscapeString(m[2]+m[3]))
	}
	content := func(b *ast.FencedCodeBlock) string { return html.EscapeString(string(b.Lines().Value(source))) }
	markup = fmt.Appendf(markup, `><pre tabindex="0">%s</pre>`, content(block))
	parent := block.Parent()
	if next, ok := block.NextSibling().(*ast.FencedCodeBlock); ok && string(next.Language(source)) == "checks" {
		markup = fmt.Appendf(markup, `<pre tabindex="0" slot="checks">%s</pre>`, content(next))
		parent.RemoveChild(parent, next)
	}
	live := ast.NewString(append(markup, "</wavecheck-example>\n"...))
	live.SetCode(true) // Written as it is.
	parent.ReplaceChild(parent, block, live)
	return nil
}
