import { any, one, some } from "../generate/template.mjs";
import { word } from "./common.mjs";

export default [
  {
    kind: "DeviceClass",
    plural: "deviceclasses",
    clusterScoped: true,
    body: {
      spec: any(
        {
          selectors: some(
            { cel: { expression: "true" } },
            { cel: { expression: 'device.driver == "gpu.example.com"' } },
          ),
          config: [{ opaque: { driver: "gpu.example.com", parameters: { mode: word } } }],
          extendedResourceName: one("example.com/gpu", "example.com/tpu"),
        },
        0.7,
      ),
    },
  },
];
