apiVersion: v2
name: crosscheck
description: See what a Crossplane Composition change does before it reaches a cluster
version: 0.1.0
appVersion: 0.1.0
