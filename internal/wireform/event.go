package wireform

// What the Kind of a wire.Event begins with if a rule gave it, and if a secret rule did. The rule's own name for it follows.
const (
	RuleEvent   = "rule "
	SecretEvent = "secret "
)
