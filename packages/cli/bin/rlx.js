#!/usr/bin/env node
// Package managers link a command when they install, which may be before dist is built.
import "../dist/main.js";
