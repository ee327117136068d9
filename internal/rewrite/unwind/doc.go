// Package unwind finds where a function can stop and which values are live there, and adds the code
// with which a hot function saves them. Package asyncify builds its rewinding on the same analysis.
package unwind
