package diskstore

import _ "os"
