import { type Graph, inline } from "@rlx/ir";
import { type Device, type DeviceTensor, type LoadedGraph, load } from "@rlx/runtime";
import { defaultDevice } from "../devices.ts";
import { lazy } from "../lazy/builder.ts";
import { Contents } from "../lazy/contents.ts";
import { attemptEarly, evaluateTogether } from "../lazy/evaluate.ts";
import { LazyNode } from "../lazy/node.ts";
import { Tensor } from "../tensor.ts";
import { tensorsOf } from "../tensor-trees.ts";

/** A graph, with its program for each device that it has run on. */
export class Compiled {
  private readonly graph: Graph;
  private readonly programs = new WeakMap<Device, LoadedGraph>();

  constructor(graph: Graph) {
    this.graph = graph;
  }

  programFor(device: Device): LoadedGraph {
    let program = this.programs.get(device);
    if (!program) {
      program = load(this.graph, device);
      this.programs.set(device, program);
    }
    return program;
  }

  /**
   * Runs now, or stays lazy if that would mean waiting for a device. `offered` are the places of the arguments that
   * the caller gives up. The results take their memory only where nothing else can see it.
   */
  run(nodes: readonly LazyNode[], placement: Device | undefined, offered: readonly number[] = []): Tensor[] {
    const { graph } = this;
    if (graph.outputs.length === 0) return [];
    const device = placement ?? defaultDevice();
    const program = this.programFor(device);
    const args = program.needsWaiting && !device.readSync ? undefined : attemptEarly(() => gather(nodes, device));
    if (!args) return tensorsOf(inline(lazy, graph, nodes), placement);

    const donated = offered.filter((place) => nodes[place]!.contents!.isExclusive);
    return program.runSync(args, { donated }).map((result, i) => {
      const contents = Contents.fromDevice(device, result);
      const tensor = new Tensor(LazyNode.holding(graph.outputs[i]!.shape, contents, placement));
      contents.isExclusive = true;
      return tensor;
    });
  }
}

function gather(nodes: readonly LazyNode[], device: Device): DeviceTensor[] {
  if (nodes.some((node) => !node.contents)) evaluateTogether(nodes, device);
  return nodes.map((node) => node.contents!.on(device));
}
