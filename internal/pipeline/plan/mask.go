package plan

import (
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// appendMask appends a bit for each pixel of the area, which is set if the query looks at the pixel. If it looks at all
// of them, or at too many to repay a mask, the result is the zero Range.
func (p *Plan) appendMask() script.Range {
	if p.Form != Spots {
		return p.appendRegionMask(&p.Script)
	}
	side, stride := 2*int(p.Radius)+1, spatial.MaskStride(p.area)
	if p.WholeView || 2*len(p.Points)*side*side > p.area.Dx()*p.area.Dy() || stride*p.area.Dy() > script.StorageWords(p.gpu) {
		return script.Range{}
	}
	at := p.Script.Align()
	p.Script.Input = append(p.Script.Input, make([]uint32, stride*p.area.Dy())...)
	mask := p.Script.Input[at:]
	for _, point := range p.Points {
		spot := p.Around(point, p.Radius).Sub(p.area.Min)
		for y := spot.Min.Y; y < spot.Max.Y; y++ {
			for x := spot.Min.X; x < spot.Max.X; x++ {
				mask[y*stride+x/32] |= 1 << (x % 32)
			}
		}
	}
	return p.Script.Given(at)
}

func (q *Request) appendRegionMask(s *script.Script) script.Range {
	if q.Region.Outline == spatial.Rectangle {
		return script.Range{}
	}
	at := s.Align()
	s.Input = q.Region.AppendMask(s.Input)
	return s.Given(at)
}
