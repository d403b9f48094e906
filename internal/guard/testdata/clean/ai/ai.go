package ai

import _ "example.com/kit/race"
