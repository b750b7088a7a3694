// Written by scripts/update-prices.ts. See LICENSE.
export default `
deep-research-max-preview-04-2026	0	2	12	0.2	2	65536
deep-research-max-preview-04-2026	200000	4	18	0.4	4	65536
deep-research-preview-04-2026	0	2	12	0.2	2	65536
deep-research-preview-04-2026	200000	4	18	0.4	4	65536
gemini-2.5-flash	0	0.3	2.5	0.03	0.3	65536
gemini-2.5-flash-lite	0	0.1	0.4	0.01	0.1	65536
gemini-2.5-pro	0	0.75	3.75	0.075	0.75	65536
gemini-3-flash-preview	0	0.5	3	0.05	0.5	65536
gemini-3.1-flash-lite	0	0.25	1.5	0.025	0.25	65536
gemini-3.1-pro-preview	0	2	12	0.2	2	65536
gemini-3.1-pro-preview	200000	4	18	0.4	4	65536
gemini-3.1-pro-preview-customtools	0	2	12	0.2	2	65536
gemini-3.1-pro-preview-customtools	200000	4	18	0.4	4	65536
gemini-3.5-flash	0	1.5	9	0.15	1.5	65536
gemini-3.5-flash-lite	0	0.3	2.5	0.03	0.3	65536
gemini-3.6-flash	0	0.75	3.75	0.075	0.75	65536
gemini-3.7-flash	0	0.75	3.75	0.075	0.75	65536
gemini-3.8-flash	0	0.75	3.75	0.075	0.75	65536
gemini-4-argon	0	4	20	0.2	4	32768
gemini-4-carbon	0	4	20	0.2	4	32768
gemini-4-hydrogen	0	1.5	7.5	0.075	1.5	65536
gemini-4-neon	0	3	15	0.15	3	65536
gemini-flash-latest	0	1.5	9	0.15	1.5	65536
gemini-flash-lite-latest	0	0.25	1.5	0.025	0.25	65536
gemini-pro-latest	0	2	12	0.2	2	65536
gemini-pro-latest	200000	4	18	0.4	4	65536
gemini-robotics-er-2-preview	0	1	5	0.1	1	65536
`;
