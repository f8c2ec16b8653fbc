# Set the corpus and the image here, and make the two secrets that docs/deployment.md lists.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: pagemill
resources: [redis.yaml, sink.yaml, worker.yaml, browser-worker.yaml, producer.yaml, autoscaling.yaml]
configMapGenerator:
  - name: corpus
    literals: [PAGEMILL_TO=s3://my-bucket/corpus, AWS_REGION=us-east-1]
images:
  - name: pagemill
    newName: registry.example.com/pagemill
    newTag: 0.1.0
  - name: pagemill-browser
    newName: registry.example.com/pagemill-browser
    newTag: 0.1.0
