package wireform_test

import _ "github.com/racekit-go/racekit/internal/seedtest"
