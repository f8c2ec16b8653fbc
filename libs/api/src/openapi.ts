import * as z from 'zod';
import type { Route } from './route.js';
import { errorBody } from './shapes.js';

function schemaOf(schema: z.ZodType): z.core.JSONSchema.BaseSchema {
  const { $schema, ...described } = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  return described;
}

const asJson = (schema: z.ZodType): object => ({ 'application/json': { schema: schemaOf(schema) } });

function operationOf({ method, path, summary, query, body, status = 200, returns }: Route): object {
  const { properties = {}, required = [] } = query ? schemaOf(query) : {};
  const parameters = [
    ...[...path.matchAll(/:(\w+)/g)].map(([, name]) => ({
      name,
      in: 'path',
      required: true,
      schema: { type: 'string' },
    })),
    ...Object.entries(properties).map(([name, schema]) => ({
      name,
      in: 'query',
      required: required.includes(name),
      schema,
    })),
  ];
  return {
    operationId: method + path.replace(/^\/api/, '').replace(/\W+(\w)/g, (_, letter: string) => letter.toUpperCase()),
    summary,
    parameters,
    requestBody: body && { required: true, content: body === 'bytes' ? { '*/*': {} } : asJson(body) },
    responses: {
      [status]: { description: summary, content: asJson(returns) },
      default: { description: 'An error, with a stable code', content: asJson(errorBody) },
    },
  };
}

export function openApiDocument(routes: Route[], version: string): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const route of routes) {
    const path = route.path.replace(/:(\w+)/g, '{$1}');
    paths[path] = { ...paths[path], [route.method]: operationOf(route) };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'pagemill', version },
    components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
    security: [{ token: [] }],
    paths,
  };
}
