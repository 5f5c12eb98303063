package main

import (
	"bytes"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestProtocolIsCurrent(t *testing.T) {
	t.Chdir("..")
	files, err := protocolFiles()
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range files {
		if got, _ := os.ReadFile(name); !bytes.Equal(got, want) {
			t.Errorf("%s is out of date: go run ./build protocol", name)
		}
	}
}

func TestProductionHeaders(t *testing.T) {
	t.Chdir("..")
	handler, err := siteHandler(fileSet{"index.html": nil, "assets/a.wasm": nil})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ path, header, want string }{
		{"/", "Content-Security-Policy", "default-src 'none'"},
		{"/assets/a.wasm", "Content-Type", "application/wasm"},
		{"/assets/a.wasm", "Cache-Control", "immutable"},
		{"/", "Cache-Control", ""},
		{"/assets/b.wasm", "Cache-Control", ""},
	} {
		w := httptest.NewRecorder()
		handler.ServeHTTP(w, httptest.NewRequest("GET", c.path, nil))
		if got := w.Header().Get(c.header); !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s has %s: %q", c.path, c.header, got)
		}
	}
}

func TestReplaceSparesOtherFolders(t *testing.T) {
	dir := t.TempDir()
	if err := (fileSet{"notes.txt": nil}).replace(dir); err != nil {
		t.Fatal(err)
	}
	err := fileSet{serviceWorker: nil}.replace(dir)
	if _, missing := os.Stat(filepath.Join(dir, "notes.txt")); err == nil || missing != nil {
		t.Errorf("replace gave %v, and the file %v", err, missing)
	}
}

func TestFirstDownloadFollowsAssets(t *testing.T) {
	s := &site{files: fileSet{}, assets: map[string]string{}}
	s.addAsset("engine.wasm", []byte("engine"))
	s.addAsset("manual.css", []byte("unused"))
	s.addAsset(extraModule, []byte("extra"))
	s.addAsset("main.js", []byte(s.assets["engine.wasm"]+s.assets[extraModule]))
	s.files["index.html"] = []byte(s.assets["main.js"])
	if got := s.firstDownload(); !slices.Equal(got, []string{s.assets["engine.wasm"], s.assets["main.js"], "index.html"}) {
		t.Errorf("got %v", got)
	}
}

func TestManualPage(t *testing.T) {
	const source = "# The `mc` page\n\n[a](links.md#plain) [b](../README.md) [c](../isa/data)\n\n" +
		"```wavecheck mc=\"-I <a>\" readonly verdict=pass\n<b>\n```\n\n```checks\nCHECK: b\n```\n"
	const want = `<p><a href="links.html#plain">a</a> <a href="index.html">b</a> c</p>
<wavecheck-example mc="-I &lt;a&gt;" readonly="" data-stated-verdict="pass"><pre tabindex="0">&lt;b&gt;
</pre><pre tabindex="0" slot="checks">CHECK: b
</pre></wavecheck-example>
`
	page, err := renderManualPage("docs/mc.md", []byte(source))
	if err != nil || page.File != "mc.html" || page.Title != "The mc page" || !strings.HasSuffix(string(page.Body), want) {
		t.Errorf("got %+v, %v", page, err)
	}
	if _, err := renderManualPage("docs/mc.md", []byte("```wavecheck\ns_nop 0\n```\n")); err == nil {
		t.Error("took an example without a verdict")
	}
}
