package report

import (
	"encoding/json"
	"maps"
	"reflect"

	"github.com/unshuffle/unshuffle/internal/analysis/stats"
	"github.com/unshuffle/unshuffle/internal/analysis/summary"
	"github.com/unshuffle/unshuffle/internal/output/doc"
)

// object is a JSON object.
type object map[string]any

// with adds fields.
func (o object) with(fields object) object {
	maps.Copy(o, fields)
	return o
}

// withOptional adds those of the fields that are neither zero nor empty.
func (o object) withOptional(fields object) object {
	for name, field := range fields {
		v := reflect.ValueOf(field)
		isList := v.Kind() == reflect.Slice || v.Kind() == reflect.Map
		if !v.IsZero() && (!isList || v.Len() > 0) {
			o[name] = field
		}
	}
	return o
}

func jsonReport(r summary.Report) object {
	return object{"cells": jsonCells(r)}.withOptional(object{"versus": r.Versus, "notes": r.Notes})
}

func jsonCells(r summary.Report) []object {
	cells := []object{}
	for _, b := range r.Blocks {
		var rows []object
		for _, row := range b.Rows {
			rows = append(rows, jsonRow(row))
		}
		cells = append(cells, object(b.Cell.JSON()).with(object{"seed": b.Seed, "estimators": rows}))
	}
	return cells
}

func jsonRow(row summary.Row) object {
	metrics, differences := object{}, object{}
	for name, v := range row.Values {
		metrics[name] = jsonValue(v)
	}
	for _, d := range row.Differences {
		test := object{"p_value": doc.Float(d.P), "p_holm": doc.Float(d.HolmP)}
		differences[d.Metric.Name] = jsonValue(d.Value).with(test)
	}
	return jsonCounts(row).with(object{
		"estimator": row.Label, "name": row.Name, "params": json.RawMessage(row.Params),
		"fingerprint": row.Fingerprint, "told": row.Told.Names(), "capped": row.Capped, "metrics": metrics,
	}).withOptional(object{
		"machine": row.Machine, "differences": differences,
		"failures": row.Failures, "methods": row.Methods, "notes": row.Notes, "tuned": row.Choice.Setting(),
	})
}

func jsonCounts(row summary.Row) object {
	return object{"trials": row.Trials, "failed": row.Failed, "not_applicable": row.Declined, "missing": row.Missing}
}

func jsonValue(v summary.Value) object {
	return jsonInterval(v.Interval).with(object{
		"status": v.Kind, "covered": v.Covered,
		"median": doc.Float(v.Median), "q1": doc.Float(v.Q1), "q3": doc.Float(v.Q3),
	})
}

func jsonInterval(i stats.Interval) object {
	return object{"estimate": doc.Float(i.Estimate), "low": doc.Float(i.Low), "high": doc.Float(i.High)}
}
