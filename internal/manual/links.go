package manual

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

// checkLinks finds the relative links of a page that lead nowhere.
func checkLinks(p *page, pages map[string]*page, repository fs.FS) []Fault {
	var faults []Fault
	for _, l := range p.prose {
		for _, link := range linkTarget.FindAllStringSubmatch(codeSpan.ReplaceAllString(l.text, ""), -1) {
			if strings.Contains(link[1], ":") { // a URL
				continue
			}
			file, anchor, _ := strings.Cut(link[1], "#")
			target := p.path
			if file != "" {
				target = path.Join(path.Dir(p.path), file)
			}
			if _, err := fs.Stat(repository, target); err != nil {
				faults = append(faults, p.fault(l.number, "there is no file %s: correct the link, or remove it", target))
			} else if to := pages[target]; to != nil && anchor != "" && !to.anchors[anchor] {
				known := strings.Join(slices.Sorted(maps.Keys(to.anchors)), ", #")
				faults = append(faults, p.fault(l.number, "%s has no heading #%s: link to one of #%s", target, anchor, known))
			}
		}
	}
	return faults
}
